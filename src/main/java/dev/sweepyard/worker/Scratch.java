package dev.sweepyard.worker;

import dev.sweepyard.data.Folders;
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
                    Folders.deleteIfPresent(folder);
                }
            }
        }
        return Files.createTempDirectory(root, "partial");
    }
}
