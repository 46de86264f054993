package dev.sweepyard.tensor;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes the operators as a TorchScript archive, which is a zip of their source and two tiny pickles. */
final class ScriptArchive {
    private static final String CLASS_HEAD = """
            class Operators(Module):
              __parameters__ = []
              __buffers__ = []
              training : bool
            """;
    // Pickle protocol 2: an empty tuple, and an instance of the class with training = True.
    private static final String CONSTANTS = "\200\002).";
    private static final String INSTANCE = "\200\002c__torch__\nOperators\n)\201}(X\010\0\0\0training\210ub.";

    private ScriptArchive() {}

    static void write(Path file) throws IOException {
        String source = Arrays.stream(Operator.values())
                .filter(Operator::isAvailable)
                .map(Operator::source)
                .collect(Collectors.joining("", CLASS_HEAD, ""));
        Map<String, String> entries = ImmutableMap.of(
                "version", "10\n", "constants.pkl", CONSTANTS, "data.pkl", INSTANCE, "code/__torch__.py", source);
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry("operators/" + entry.getKey()));
                zip.write(entry.getValue().getBytes(StandardCharsets.ISO_8859_1));
            }
        }
    }
}
