package dev.sweepyard.hub;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Striped;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sweepyard.hub.HubClient.RemoteFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.function.LongConsumer;

/** Hub files on disk, in the layout of Hugging Face's own cache so that neither tool downloads what the other has. */
final class HubCache {
    private static final int TRIES = 5;
    private static final int SHA256_LENGTH = 64;
    // File locks exclude other processes, but a second one in this process would throw.
    private static final Striped<Lock> BLOB_LOCKS = Striped.lazyWeakLock(1024);

    private final Path root;
    private final HubClient client;

    HubCache(HubSettings settings) {
        this.root = settings.cache();
        this.client = new HubClient(settings);
    }

    Path snapshot(String repository, String commit) {
        return folder(repository).resolve("snapshots").resolve(commit);
    }

    /** The commit that a branch or tag names now or, when the hub is out of reach, last named. */
    String commitOf(String repository, String revision) throws IOException {
        if (revision.matches("[0-9a-f]{40}")) {
            return revision;
        }
        Path reference = folder(repository).resolve("refs").resolve(revision);
        try {
            String commit =
                    client.describe(repository, revision, ModelFiles.CONFIG).commit();
            Files.createDirectories(requireNonNull(reference.getParent()));
            Files.writeString(reference, commit);
            return commit;
        } catch (IOException e) {
            if (Files.exists(reference)) {
                return Files.readString(reference).strip();
            }
            throw e;
        }
    }

    /** Asks the hub only if the cache does not know. */
    boolean exists(String repository, String commit, String file) throws IOException {
        return Files.exists(snapshot(repository, commit).resolve(file))
                || (!Files.exists(absences(repository, commit).resolve(file))
                        && client.find(repository, commit, file).isPresent());
    }

    void noteAbsent(String repository, String commit, String file) throws IOException {
        Path note = absences(repository, commit).resolve(file);
        // A cache that has all it needs may be read-only.
        if (!Files.exists(note)) {
            Files.createDirectories(absences(repository, commit));
            Files.write(note, new byte[0]);
        }
    }

    void fetch(String repository, String commit, String file, DownloadListener listener) throws IOException {
        Path snapshot = snapshot(repository, commit);
        Path link = snapshot.resolve(file);
        if (Files.exists(link)) {
            return;
        }
        RemoteFile remote = client.describe(repository, commit, file);
        Path blob = Files.createDirectories(folder(repository).resolve("blobs")).resolve(remote.etag());
        Lock inProcess = BLOB_LOCKS.get(blob);
        inProcess.lock();
        try (FileChannel lock =
                FileChannel.open(Path.of(blob + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(blob)) {
                download(remote, blob, done -> listener.received(file, done, remote.size()));
            }
            if (!Files.exists(link)) {
                Files.createDirectories(snapshot);
                Files.deleteIfExists(link); // a link whose blob was deleted
                Files.createSymbolicLink(link, snapshot.relativize(blob));
            }
        } finally {
            inProcess.unlock();
        }
    }

    private void download(RemoteFile remote, Path blob, LongConsumer progress) throws IOException {
        Path partial = Path.of(blob + ".incomplete");
        try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            for (int attempt = 1; remote.size() < 0 || channel.size() < remote.size(); attempt++) {
                try {
                    client.download(remote, channel, progress);
                    break;
                } catch (IOException e) {
                    if (attempt == TRIES) {
                        throw e;
                    }
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(250L << attempt));
                }
            }
            channel.force(true);
        }
        if (remote.etag().length() == SHA256_LENGTH && !remote.etag().equals(FileHashes.sha256(partial))) {
            Files.delete(partial);
            throw new IOException(remote.uri() + " arrived damaged: its SHA-256 is not the hub's");
        }
        Files.move(partial, blob, StandardCopyOption.ATOMIC_MOVE);
    }

    private Path absences(String repository, String commit) {
        return folder(repository).resolve(".no_exist").resolve(commit);
    }

    private Path folder(String repository) {
        return root.resolve("models--" + repository.replace("/", "--"));
    }
}
