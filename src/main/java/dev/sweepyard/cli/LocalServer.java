package dev.sweepyard.cli;

import dev.sweepyard.config.Home;
import dev.sweepyard.data.Json;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the other commands of this machine find a running server: the file {@code server.json} in its home, which the
 * server keeps locked. The lock ends with the process, however that ends.
 *
 * @param url null if it has no coordinator
 * @param connections the properties that reach its embedded PostgreSQL and Kafka
 */
record LocalServer(@Nullable URI url, Map<String, String> connections) {
    private static final String FILE = "server.json";

    /** It can be found until the result is closed. */
    Closeable announce(Home home) throws IOException {
        home.write(FILE, Json.write(this));
        FileChannel file = FileChannel.open(home.path().resolve(FILE), StandardOpenOption.WRITE);
        file.lock();
        return file;
    }

    /** Empty if the file is a dead server's: its port may be anyone's by now, and must not be sent the token. */
    static Optional<LocalServer> find(Home home) throws IOException {
        try (FileChannel file = FileChannel.open(home.path().resolve(FILE))) {
            boolean alive = file.tryLock(0, Long.MAX_VALUE, true) == null;
            return alive
                    ? Optional.of(Json.MAPPER.readValue(Channels.newInputStream(file), LocalServer.class))
                    : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }
}
