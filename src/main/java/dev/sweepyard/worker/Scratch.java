package dev.sweepyard.worker;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** A folder of the worker's home whose entries go when they have not been touched for a time, as a killed process leaves its own. */
record Scratch(Path root, Duration life) {
    /** Makes an empty folder in it. */
    Path newFolder() throws IOException {
        long oldest = Instant.now().minus(life).toEpochMilli();
        try (Stream<Path> folders = Files.list(Files.createDirectories(root))) {
            for (Path folder : folders.toList()) {
                if (folder.toFile().lastModified() < oldest) {
                    delete(folder);
                }
            }
        }
        return Files.createTempDirectory(root, "partial");
    }

    static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
