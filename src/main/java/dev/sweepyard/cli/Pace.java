package dev.sweepyard.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Estimates the time that is left from how fast a count has been seen to grow. */
final class Pace {
    private record Sighting(double done, Instant at) {}

    private Sighting latest;
    private Sighting origin;
    private Duration latestGap = Duration.ZERO;
    private int rises;

    Pace(double done, Instant now) {
        latest = new Sighting(done, now);
        origin = latest;
    }

    /** The end of a progress line, such as ", 3 min left". */
    String left(double done, double total, Instant now) {
        return remaining(done, total, now)
                .map(time -> ", " + inWords(time) + " left")
                .orElse("");
    }

    /** Empty until the count has risen twice: the wait for its first rise may have been a start-up, or have begun unseen. */
    private Optional<Duration> remaining(double done, double total, Instant now) {
        if (done > latest.done()) {
            latestGap = Duration.between(latest.at(), now);
            latest = new Sighting(done, now);
            if (rises++ == 0) {
                origin = latest;
            }
        }
        if (rises < 2 || done >= total) {
            return Optional.empty();
        }
        double millisEach = Duration.between(origin.at(), latest.at()).toMillis() / (latest.done() - origin.done());
        // It counts down between reports, but not through a stall.
        long unreported = Math.min(Duration.between(latest.at(), now).toMillis(), latestGap.toMillis());
        return Optional.of(Duration.ofMillis(Math.max(0, (long) ((total - latest.done()) * millisEach) - unreported)));
    }

    static String inWords(Duration time) {
        if (time.toSeconds() < 100) {
            return Math.max(1, time.toSeconds()) + " s";
        }
        long minutes = time.plusSeconds(30).toMinutes();
        return minutes < 60 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
    }
}
