package dev.sweepyard.hub;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sweepyard.data.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/** The hub's HTTP protocol: what a file is at a revision, and its bytes. */
final class HubClient {
    private static final int CONNECT_TIMEOUT_MS = 10_000;
    private static final int STALL_TIMEOUT_MS = 120_000;
    private static final int MAX_REDIRECTS = 5;

    /** The etag is the SHA-256 of a large file and the Git hash of a small one. The size is -1 if unknown. */
    record RemoteFile(URI uri, String commit, String etag, long size) {}

    private final HubSettings settings;

    HubClient(HubSettings settings) {
        this.settings = settings;
    }

    RemoteFile describe(String repository, String revision, String file) throws IOException {
        return find(repository, revision, file)
                .orElseThrow(() -> new BadInputException("The model " + repository + " has no " + file + "."));
    }

    /** Empty if the model is there and the file is not. */
    Optional<RemoteFile> find(String repository, String revision, String file) throws IOException {
        URI uri = URI.create(
                settings.endpoint() + "/" + repository + "/resolve/" + URLEncoder.encode(revision, UTF_8) + "/" + file);
        // The hub describes a large file in the redirect to its storage, so that redirect is not followed.
        HttpURLConnection reply = request("HEAD", uri, 0, this::onHub);
        int status = reply.getResponseCode();
        // The hub says what it did not find. A mirror may not.
        if (status == 404
                && !file.equals(ModelFiles.CONFIG)
                && header(reply, "X-Error-Code").matches("|EntryNotFound")) {
            return Optional.empty();
        }
        if (status == 401 || status == 403 || status == 404) {
            throw new BadInputException(
                    "The model %s (revision %s) was not found at %s (HTTP %d). Check the name, set HF_TOKEN if it is private, or give a folder such as ./my-model."
                            .formatted(repository, revision, settings.endpoint(), status));
        }
        String commit = header(reply, "X-Repo-Commit");
        String etag = header(reply, "X-Linked-Etag", "ETag").replace("W/", "").replace("\"", "");
        // Both become file names.
        if (status >= 400 || !commit.matches("[0-9a-f]{40}") || !etag.matches("[\\w-]+")) {
            throw new IOException(uri + " answered HTTP " + status + " without a commit and an etag");
        }
        long size = reply.getHeaderFieldLong("X-Linked-Size", status == 200 ? reply.getContentLengthLong() : -1);
        return Optional.of(new RemoteFile(uri, commit, etag, size));
    }

    /** Appends what the partial file lacks, reporting its size as it grows. */
    void download(RemoteFile remote, FileChannel partial, LongConsumer progress) throws IOException {
        HttpURLConnection reply = request("GET", remote.uri(), partial.size(), target -> true);
        if (reply.getResponseCode() != HttpURLConnection.HTTP_PARTIAL) {
            if (reply.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new IOException(remote.uri() + " answered HTTP " + reply.getResponseCode());
            }
            partial.truncate(0);
        }
        partial.position(partial.size());
        try (InputStream body = reply.getInputStream()) {
            OutputStream out = Channels.newOutputStream(partial);
            byte[] buffer = new byte[1 << 20];
            for (int read = body.read(buffer); read >= 0; read = body.read(buffer)) {
                out.write(buffer, 0, read);
                progress.accept(partial.position());
            }
        }
        if (partial.size() < remote.size()) {
            throw new IOException(remote.uri() + " ended after " + partial.size() + " of " + remote.size() + " bytes");
        }
    }

    private HttpURLConnection request(String method, URI first, long offset, Predicate<URI> follow) throws IOException {
        if (settings.offline()) {
            throw new IOException("HF_HUB_OFFLINE is set");
        }
        URI uri = first;
        for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
            HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
            connection.setRequestMethod(method);
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(CONNECT_TIMEOUT_MS);
            connection.setReadTimeout(STALL_TIMEOUT_MS);
            connection.setRequestProperty("Accept-Encoding", "identity");
            if (offset > 0) {
                connection.setRequestProperty("Range", "bytes=" + offset + "-");
            }
            if (onHub(uri)) {
                settings.token().ifPresent(token -> connection.setRequestProperty("Authorization", "Bearer " + token));
            }
            URI target = uri.resolve(connection.getResponseCode() / 100 == 3 ? header(connection, "Location") : "");
            if (connection.getResponseCode() / 100 != 3 || !follow.test(target)) {
                return connection;
            }
            connection.disconnect();
            uri = target;
        }
        throw new IOException(first + " redirects too often");
    }

    private boolean onHub(URI uri) {
        URI hub = settings.endpoint();
        return hub.getScheme().equals(uri.getScheme()) && hub.getAuthority().equals(uri.getAuthority());
    }

    private static String header(HttpURLConnection reply, String... names) {
        return Arrays.stream(names)
                .map(reply::getHeaderField)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }
}
