package dev.sweepyard.cli;

import dev.sweepyard.store.Summaries.Activity;
import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.store.Summaries.SweepSummary;
import dev.sweepyard.store.Summaries.TrialSummary;
import dev.sweepyard.store.Summaries.WorkerSummary;
import dev.sweepyard.store.Sweep;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Live progress: a line for each trial that ends, and a status line that a terminal redraws and a pipe gets now and then. */
final class ProgressDisplay {
    private static final Duration PLAIN_INTERVAL = Duration.ofSeconds(10);
    // With wrapping off, a line too long for the terminal is cut and can still be redrawn.
    private static final String UNWRAPPED = "\033[?7l%s\033[?7h";
    private static final String ERASE_LINE = "\r\033[K";

    // The launcher says so: from JDK 22 on, System.console() exists for pipes too.
    private final boolean redraws = Boolean.getBoolean("sweepyard.terminal");
    private final long sweep;
    private final Set<Long> reported = new HashSet<>();
    private final Set<String> warnings = new HashSet<>();
    private final Set<Long> started = new HashSet<>();
    private WorkerSummary[] workers = {};
    private Instant nextPlainLine = Instant.MIN;

    ProgressDisplay(long sweep) {
        this.sweep = sweep;
    }

    static String describe(Activity running) {
        return "trial " + running.trial() + ": " + running.activity()
                + (running.steps() > 0 ? " " + running.step() + "/" + running.steps() : "");
    }

    void update(ApiClient api, SweepProgress progress) throws IOException {
        // A new worker shows as a trial that was not running before.
        if (progress.running().isEmpty()
                || started.addAll(
                        progress.running().stream().map(Activity::trial).toList())) {
            workers = api.get("workers", WorkerSummary[].class);
            Arrays.stream(workers)
                    .map(WorkerSummary::warning)
                    .filter(Objects::nonNull)
                    .filter(warnings::add)
                    .forEach(warning -> announce("warning: " + warning));
        }
        if (progress.endedTrials() > reported.size()) {
            api.get("sweeps/" + sweep, SweepSummary.class).trials().stream()
                    .filter(trial -> !trial.state().matches("queued|running") && reported.add(trial.id()))
                    .forEach(trial -> announce(outcome(trial, progress.metric())));
        }
        String idle = switch (progress.state()) {
            case Sweep.REDUCING -> "making the ensemble";
            case Sweep.PAUSED -> "paused until `sweepyard resume " + sweep + "`";
            default ->
                Objects.toString(progress.unfit(), "waiting for a " + (workers.length == 0 ? "worker" : "free worker"));
        };
        String status = "[" + progress.count() + "] "
                + (progress.running().isEmpty()
                        ? idle
                        : progress.running().stream()
                                .map(ProgressDisplay::describe)
                                .collect(Collectors.joining(" | ")));
        if (redraws) {
            Terminal.ERR.print(ERASE_LINE + (progress.ended() ? "" : UNWRAPPED.formatted(status)));
        } else if (!progress.ended() && Instant.now().isAfter(nextPlainLine)) {
            Terminal.note(status);
            nextPlainLine = Instant.now().plus(PLAIN_INTERVAL);
        }
    }

    private static String outcome(TrialSummary trial, String metric) {
        String score = trial.metrics().containsKey(metric)
                ? ": " + metric + " " + Terminal.number(trial.metrics().get(metric))
                : "";
        return "Trial " + trial.id() + " " + trial.state()
                + Stream.of(trial.error(), trial.stopReason())
                        .filter(Objects::nonNull)
                        .findFirst()
                        .map(cause -> ": " + cause)
                        .orElse(score);
    }

    private void announce(String line) {
        Terminal.ERR.print(redraws ? ERASE_LINE : "");
        Terminal.note(line);
    }
}
