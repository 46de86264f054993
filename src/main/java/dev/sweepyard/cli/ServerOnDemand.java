package dev.sweepyard.cli;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sweepyard.config.Environment;
import dev.sweepyard.config.Home;
import dev.sweepyard.embedded.Bundle;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the server, or starts this home's for as long as one command needs it. */
final class ServerOnDemand implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int MAX_STARTS = 20;

    private final Home home = Home.fromEnvironment();
    private final List<String> arguments;
    private volatile @Nullable Process child;
    private volatile boolean closed;

    ServerOnDemand(String... serveOptions) {
        arguments = Lists.asList("serve", serveOptions);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** For commands that only read or blend results, and so need no worker. */
    static ServerOnDemand withoutWorkers() throws IOException {
        return forResults(0);
    }

    /** For commands that are of no use in a home where nothing has run. */
    static ServerOnDemand forResults(int workers) throws IOException {
        Home home = Home.fromEnvironment();
        if (Environment.get("SWEEPYARD_URL").isEmpty()
                && home.read(ApiClient.TOKEN_FILE).isEmpty()
                && LocalServer.find(home).isEmpty()) {
            throw new IOException("No sweep has run in " + home.path()
                    + " yet. Start with `sweepyard run`, or set SWEEPYARD_HOME or SWEEPYARD_URL.");
        }
        return new ServerOnDemand("--workers=" + workers);
    }

    ApiClient client() throws IOException {
        Path log = home.path().resolve("logs/server.log");
        for (int starts = 0; ; Uninterruptibles.sleepUninterruptibly(POLL)) {
            Optional<ApiClient> found = ApiClient.find(home);
            Process started = child;
            if (found.isPresent()) {
                return found.get();
            } else if (closed) {
                // The process is ending, and has stopped the server itself.
                Uninterruptibles.joinUninterruptibly(Thread.currentThread());
            } else if (started == null
                    || (!started.isAlive() && started.exitValue() == ServeCommand.HOME_IN_USE && starts < MAX_STARTS)) {
                // If the home is in use, another command's server is starting or stopping; either ends soon.
                if (starts++ == 0) {
                    Bundle.find("server to start for a command", "Set SWEEPYARD_URL");
                    Terminal.note("Starting PostgreSQL, Kafka and Sweepyard in " + home.path() + " ...");
                }
                home.folder("logs");
                child = Children.command(arguments.toArray(String[]::new))
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                        .start();
            } else if (!started.isAlive()) {
                throw new IOException("The server has stopped. Its log says why: " + log);
            }
        }
    }

    /** Whether the server ends with this command. */
    boolean isOwn() {
        Process started = child;
        return started != null && (started.isAlive() || started.exitValue() != ServeCommand.HOME_IN_USE);
    }

    void noteIfNothingWillRun(boolean hasWork) {
        if (hasWork && isOwn()) {
            Terminal.note(
                    "No server is up. The sweep goes on under `sweepyard serve`, or `sweepyard run` with its file.");
        }
    }

    /** Stops the server if this command started it. */
    @Override
    public void close() {
        closed = true;
        Process started = child;
        if (started != null) {
            Children.stop(started);
        }
    }
}
