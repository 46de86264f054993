package dev.sweepyard.config;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** SWEEPYARD_HOME: where one machine keeps its servers' data, secrets and logs. Only its owner can enter a new one. */
public record Home(Path path) {
    public static Home fromEnvironment() {
        return new Home(Environment.get("SWEEPYARD_HOME")
                .map(Path::of)
                .orElse(Path.of(System.getProperty("user.home"), ".sweepyard"))
                .toAbsolutePath()
                .normalize());
    }

    /** A folder in the home, made if need be. */
    public Path folder(String name) throws IOException {
        return Files.createDirectories(
                path.resolve(name), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    public Optional<String> read(String name) throws IOException {
        try {
            return Optional.of(Files.readString(path.resolve(name)).strip());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Replaces a file at once, readable by its owner only. */
    public void write(String name, String content) throws IOException {
        Files.move(staged(content), path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    /** The secret of this name, made at first use. */
    public String secret(String name) throws IOException {
        if (Files.notExists(path.resolve(name))) {
            Path staged = staged(newSecret());
            try {
                // Unlike a rename, a link never replaces what another process made in the meantime.
                Files.createLink(path.resolve(name), staged);
            } catch (FileAlreadyExistsException raced) {
                return read(name).orElseThrow();
            } finally {
                Files.delete(staged);
            }
        }
        return read(name).orElseThrow();
    }

    public static String newSecret() {
        byte[] bytes = new byte[24];
        Randomness.SOURCE.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    private Path staged(String content) throws IOException {
        Path file = Files.createTempFile(folder(""), ".new", "");
        return Files.writeString(file, content + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    }

    private static final class Randomness {
        static final SecureRandom SOURCE = new SecureRandom();
    }
}
