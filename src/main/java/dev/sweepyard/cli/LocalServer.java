package dev.sweepyard.cli;

import dev.sweepyard.config.Home;
import dev.sweepyard.data.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the other commands of this machine find a running server: the file {@code server.json} in its home.
 *
 * @param url null if it has no coordinator
 * @param connections the properties that reach its embedded PostgreSQL and Kafka
 */
record LocalServer(long pid, long startedAt, @Nullable URI url, Map<String, String> connections) {
    private static final String FILE = "server.json";
    private static final long CLOCK_SLACK_MS = 5000;

    static void announce(Home home, @Nullable URI url, Map<String, String> connections) throws IOException {
        ProcessHandle self = ProcessHandle.current();
        home.write(FILE, Json.write(new LocalServer(self.pid(), startOf(self), url, connections)));
    }

    static void withdraw(Home home) throws IOException {
        if (find(home)
                .filter(server -> server.pid == ProcessHandle.current().pid())
                .isPresent()) {
            Files.delete(home.path().resolve(FILE));
        }
    }

    /** Empty if the file is a dead process's: its port may be anyone's by now, and must not be sent the token. */
    static Optional<LocalServer> find(Home home) throws IOException {
        return home.read(FILE)
                .map(json -> Json.read(json, LocalServer.class))
                .filter(server -> ProcessHandle.of(server.pid)
                        .filter(process -> Math.abs(startOf(process) - server.startedAt) < CLOCK_SLACK_MS)
                        .isPresent());
    }

    private static long startOf(ProcessHandle process) {
        return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    }
}
