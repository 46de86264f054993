package dev.sweepyard.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps worker processes running. Native code can abort, so a worker never shares the server's process. */
final class WorkerSupervisor implements AutoCloseable {
    private static final int MAX_FAILED_STARTS = 3;
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration STARTUP = Duration.ofMinutes(2);

    private final List<Process> children = new ArrayList<>();
    private boolean closed;

    void start(int count, Map<String, String> environment) {
        for (int index = 0; index < count; index++) {
            Thread thread = new Thread(() -> supervise(environment), "worker supervisor");
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        children.forEach(Process::destroy);
        children.forEach(Children::stop);
    }

    private void supervise(Map<String, String> environment) {
        try {
            for (int failedStarts = 0; failedStarts < MAX_FAILED_STARTS; ) {
                Instant started = Instant.now();
                Optional<Process> child = spawn(environment);
                if (child.isEmpty()) {
                    return;
                }
                int exit = child.get().onExit().join().exitValue();
                failedStarts =
                        exit == Main.FAILED && Instant.now().isBefore(started.plus(STARTUP)) ? failedStarts + 1 : 0;
                Uninterruptibles.sleepUninterruptibly(PAUSE);
            }
            Terminal.note("error: Workers fail as they start. The messages above say why.");
        } catch (IOException e) {
            Terminal.note("error: A worker could not be started: " + e.getMessage());
        }
        Quarkus.asyncExit(Main.FAILED);
    }

    private synchronized Optional<Process> spawn(Map<String, String> environment) throws IOException {
        if (closed) {
            return Optional.empty();
        }
        children.removeIf(child -> !child.isAlive());
        ProcessBuilder command = Children.command("worker");
        command.environment().putAll(environment);
        command.environment().remove(Service.MONITOR_PORT);
        Process child = command.start();
        children.add(child);
        return Optional.of(child);
    }
}
