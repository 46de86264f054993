package dev.sweepyard.cli;

import java.time.Duration;
import java.time.Instant;

/** Progress for a pipe or a log, which cannot be redrawn and so gets a line only now and then. */
final class PlainLines {
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    private Instant next;

    PlainLines(Instant first) {
        this.next = first;
    }

    void offer(String line) {
        if (Instant.now().isAfter(next)) {
            Terminal.note(line);
            next = Instant.now().plus(INTERVAL);
        }
    }
}
