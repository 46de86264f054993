package dev.sweepyard.artifact;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.Folders;
import dev.sweepyard.store.Conflict;
import io.quarkus.logging.Log;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checkpoints and savepoints, in a folder or S3, each with a checksum. */
@ApplicationScoped
public class ArtifactStore {
    /** What a writer returned, and the checksum of what it wrote. */
    public record Written<T>(T result, long checksum) {}

    private final BlobStore blobs;
    private final Multiset<String> onLoan = ConcurrentHashMultiset.create();
    private volatile List<String> trainingKeys = List.of();

    @jakarta.inject.Inject
    ArtifactStore(ServerConfig config) throws IOException {
        this(
                config.artifacts().startsWith(S3Store.SCHEME)
                        ? new S3Store(
                                config.artifacts(),
                                config.s3Endpoint(),
                                ownFolder(config.home().resolve("copies")))
                        : new FolderStore(Path.of(config.artifacts())));
    }

    ArtifactStore(BlobStore blobs) {
        this.blobs = blobs;
    }

    /** The name carries the fencing token, so that a stale attempt can never overwrite its successor's work. */
    public static String name(String stageKey, long attempt, String ending) {
        return stageKey + "-" + attempt + "." + ending;
    }

    /** Lets the writer fill a temporary file, and gives that its name once it is safe. */
    public <T> Written<T> put(String name, Function<Path, T> writer) throws IOException {
        Path partial = blobs.scratch(name);
        try {
            Written<T> written = new Written<>(writer.apply(partial), checksum(partial));
            blobs.publish(name);
            return written;
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    public boolean exists(String name) throws IOException {
        return blobs.exists(name);
    }

    /** A local file; empty if the artifact is gone or damaged. One stored without a checksum is taken as it is. */
    public Optional<Path> fetch(String name, @Nullable Long checksum) throws IOException {
        Optional<Path> file = blobs.fetch(name);
        if (file.isPresent() && checksum != null && checksum(file.get()) != checksum) {
            Log.warnf("The artifact %s is damaged, and is not used", name);
            return Optional.empty();
        }
        return file;
    }

    public void delete(String name) throws IOException {
        blobs.delete(name);
    }

    /** Frees local disk of all copies but those of these stages. */
    public void keepCopiesOf(List<String> stageKeys) throws IOException {
        trainingKeys = List.copyOf(stageKeys);
        trim();
    }

    /** For a thread other than the training one: the copies that it fetches or writes stay until it closes this. */
    public Loan loan() {
        return new Loan();
    }

    /** Files on loan. */
    public final class Loan implements AutoCloseable {
        private final List<String> names = new ArrayList<>();

        public Path fetch(String name, @Nullable Long checksum) throws IOException {
            hold(name);
            return ArtifactStore.this
                    .fetch(name, checksum)
                    .orElseThrow(() -> new Conflict("The artifact " + name + " is gone or damaged."));
        }

        public <T> Written<T> put(String name, Function<Path, T> writer) throws IOException {
            hold(name);
            return ArtifactStore.this.put(name, writer);
        }

        @Override
        public void close() throws IOException {
            names.forEach(onLoan::remove);
            trim();
        }

        private void hold(String name) {
            synchronized (ArtifactStore.this) {
                names.add(name);
                onLoan.add(name);
            }
        }
    }

    private synchronized void trim() throws IOException {
        blobs.trimCopies(
                name -> Stream.concat(trainingKeys.stream(), onLoan.stream()).anyMatch(name::startsWith));
    }

    private static long checksum(Path file) throws IOException {
        java.util.zip.CRC32C sum = new java.util.zip.CRC32C();
        ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
        try (FileChannel channel = FileChannel.open(file)) {
            while (channel.read(buffer.clear()) >= 0) {
                sum.update(buffer.flip());
            }
        }
        return sum.getValue();
    }

    /** One for each process, so that none trims what another reads. Those of dead processes go. */
    private static Path ownFolder(Path parent) throws IOException {
        try (Stream<Path> folders = Files.list(Files.createDirectories(parent))) {
            for (Path folder : folders.toList()) {
                if (ProcessHandle.of(Long.parseLong(String.valueOf(folder.getFileName())))
                        .isEmpty()) {
                    Folders.deleteIfPresent(folder);
                }
            }
        }
        return parent.resolve(String.valueOf(ProcessHandle.current().pid()));
    }
}
