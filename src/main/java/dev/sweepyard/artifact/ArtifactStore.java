package dev.sweepyard.artifact;

import dev.sweepyard.config.ServerConfig;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Function;

/** Checkpoints, in a folder. An artifact is either whole or absent. */
@ApplicationScoped
public class ArtifactStore {
    private final Path root;

    ArtifactStore(ServerConfig config) {
        this.root = config.artifacts();
    }

    /** The name carries the fencing token, so that a stale attempt can never overwrite its successor's work. */
    public static String checkpointName(String stageKey, long attempt, String extension) {
        return stageKey + "-" + attempt + "." + extension;
    }

    public Path path(String name) {
        return root.resolve(name);
    }

    public boolean exists(String name) {
        return Files.exists(path(name));
    }

    public void delete(String name) throws IOException {
        Files.deleteIfExists(path(name));
    }

    /** Lets the writer fill a temporary file, and gives that its name once it is on disk. */
    public <T> T put(String name, Function<Path, T> writer) throws IOException {
        Path partial = Files.createDirectories(root).resolve(name + ".partial");
        try {
            T result = writer.apply(partial);
            sync(partial);
            Files.move(partial, path(name), StandardCopyOption.ATOMIC_MOVE);
            sync(root);
            return result;
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
