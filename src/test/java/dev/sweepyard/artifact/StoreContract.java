package dev.sweepyard.artifact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every kind of artifact store must do. */
abstract class StoreContract {
    @TempDir
    Path folder;

    /** Each call gives another process's view of the same store. */
    abstract BlobStore open() throws IOException;

    @Test
    void anotherProcessReadsWhatWasPutUntilItIsDeleted() throws IOException {
        byte[] bytes = new byte[70 << 20]; // more than one part
        new Random(1).nextBytes(bytes);
        long checksum = put("a", bytes);
        assertThat(Files.readAllBytes(
                        new ArtifactStore(open()).fetch("a", checksum).orElseThrow()))
                .isEqualTo(bytes);
        assertThat(open().exists("a")).isTrue();
        new ArtifactStore(open()).delete("a");
        new ArtifactStore(open()).delete("a");
        assertThat(new ArtifactStore(open()).fetch("a", checksum)).isEmpty();
        assertThat(open().exists("a")).isFalse();
    }

    @Test
    void aDamagedArtifactIsNotHandedOut() throws IOException {
        long checksum = put("b", new byte[] {1, 2, 3});
        put("b", new byte[] {1, 2, 4});
        assertThat(new ArtifactStore(open()).fetch("b", checksum)).isEmpty();
    }

    @Test
    void aWriteThatFailsLeavesNothing() throws IOException {
        ArtifactStore store = new ArtifactStore(open());
        assertThatThrownBy(() -> store.put("c", file -> {
                    write(file, new byte[9]);
                    throw new UncheckedIOException(new IOException("No space left on device"));
                }))
                .hasMessageContaining("No space");
        assertThat(store.fetch("c", null)).isEmpty();
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile)).isEmpty();
        }
    }

    private long put(String name, byte[] bytes) throws IOException {
        return new ArtifactStore(open()).put(name, file -> write(file, bytes)).checksum();
    }

    private static Path write(Path file, byte[] bytes) {
        try {
            return Files.write(file, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
