package dev.sweepyard;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The fixtures of tokenizer files and of weight layouts, and model folders made of them. */
public final class Folders {
    private static final Path FIXTURES = Fixtures.ROOT.resolve("files");
    /** What is compared with Transformers: the fixtures, or what compare_checkpoints.py wrote. */
    public static final Path COMPARED = Path.of(System.getProperty("checkpoints", FIXTURES.toString()));

    private Folders() {}

    public static Path tokenizer(String name) {
        return FIXTURES.resolve("tokenizers").resolve(name);
    }

    /** Weights only. Its parent has their config.json and tokenizer.json. */
    public static Path layout(String name) {
        return FIXTURES.resolve("layouts/bert").resolve(name);
    }

    /** Copies the files of the parts into one folder, each over those before. */
    public static Path join(Path folder, Path... parts) throws IOException {
        Files.createDirectories(folder);
        for (Path part : parts) {
            for (Path file : list(part, Files::isRegularFile)) {
                Files.copy(file, folder.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        return folder;
    }

    public static List<Path> list(Path folder, Predicate<Path> wanted) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(wanted).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
