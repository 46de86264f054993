package dev.sweepyard.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** How far a prediction or an export is: a bar that a terminal redraws, or a line that a pipe gets now and then. */
final class RowProgress implements AutoCloseable {
    private static final Duration PLAIN_INTERVAL = Duration.ofSeconds(10);

    private final Pace pace = new Pace(0, Instant.now());
    private Instant nextPlainLine = Instant.now().plusSeconds(1);

    /** The total is 0 where there are no rows to count. */
    void show(String activity, long done, long total) {
        Instant now = Instant.now();
        String left = pace.remaining((double) done, (double) total, now)
                .map(time -> ", " + Pace.inWords(time) + " left")
                .orElse("");
        Gauges.Gauge gauge = new Gauges.Gauge(
                activity, (double) done, (double) total, total == 0 ? "" : done + "/" + total + " rows" + left);
        if (Terminal.REDRAWS) {
            Terminal.live(List.of(gauge.withBar(activity.length())));
        } else if (now.isAfter(nextPlainLine)) {
            Terminal.note(total == 0 ? activity : gauge.plain());
            nextPlainLine = now.plus(PLAIN_INTERVAL);
        }
    }

    @Override
    public void close() {
        Terminal.live(List.of());
    }
}
