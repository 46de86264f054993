package dev.sweepyard.artifact;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** Artifacts in a folder, which several machines may share. */
record FolderStore(Path root) implements BlobStore {
    private static final String PARTIAL = ".partial";

    @Override
    public Path scratch(String name) throws IOException {
        return Files.createDirectories(root).resolve(name + PARTIAL);
    }

    @Override
    public void publish(String name) throws IOException {
        sync(scratch(name));
        Files.move(scratch(name), root.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        sync(root);
    }

    @Override
    public boolean exists(String name) {
        return fetch(name).isPresent();
    }

    @Override
    public Optional<Path> fetch(String name) {
        return Optional.of(root.resolve(name)).filter(Files::exists);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(root.resolve(name + PARTIAL));
        Files.deleteIfExists(root.resolve(name));
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
