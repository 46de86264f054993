package dev.sweepyard.cli;

import java.time.Instant;
import java.util.List;

/** How far a prediction or an export is: a bar that a terminal redraws, or a line that a pipe gets now and then. */
final class RowProgress implements AutoCloseable {
    private final Pace pace = new Pace(0, Instant.now());
    private final PlainLines lines = new PlainLines(Instant.now().plusSeconds(1));

    /** The total is 0 where there are no rows to count. */
    void show(String activity, long done, long total) {
        String left = pace.left((double) done, (double) total, Instant.now());
        Gauges.Gauge gauge = new Gauges.Gauge(
                activity, (double) done, (double) total, total == 0 ? "" : done + "/" + total + " rows" + left);
        if (Terminal.REDRAWS) {
            Terminal.live(List.of(gauge.withBar(activity.length())));
        } else {
            lines.offer(total == 0 ? activity : gauge.plain());
        }
    }

    @Override
    public void close() {
        Terminal.live(List.of());
    }
}
