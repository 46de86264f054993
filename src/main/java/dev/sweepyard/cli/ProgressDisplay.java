package dev.sweepyard.cli;

import dev.sweepyard.cli.Gauges.Gauge;
import dev.sweepyard.store.Summaries.Activity;
import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.store.Summaries.SweepSummary;
import dev.sweepyard.store.Summaries.TrialSummary;
import dev.sweepyard.store.Summaries.WorkerSummary;
import dev.sweepyard.store.Sweep;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Live progress: a line for each trial that ends, and bars that a terminal redraws or a line that a pipe gets now and then. */
final class ProgressDisplay {
    // Lines that have scrolled off a terminal cannot be redrawn.
    private static final int MAX_BARS = 9;

    private final Gauges gauges = new Gauges();
    private final PlainLines lines = new PlainLines(Instant.MIN);
    private final long sweep;
    private final Set<Long> reported = new HashSet<>();
    private final Set<String> warnings = new HashSet<>();
    private final Set<Long> started = new HashSet<>();
    private WorkerSummary[] workers = {};

    ProgressDisplay(long sweep) {
        this.sweep = sweep;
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
                    .forEach(warning -> Terminal.note("warning: " + warning));
        }
        if (progress.endedTrials() > reported.size()) {
            api.get("sweeps/" + sweep, SweepSummary.class).trials().stream()
                    .filter(trial -> !trial.state().matches("queued|running") && reported.add(trial.id()))
                    .forEach(trial -> Terminal.note(outcome(trial, progress.metric())));
        }
        if (progress.ended()) {
            Terminal.live(List.of());
        } else {
            show(progress);
        }
    }

    private void show(SweepProgress progress) {
        List<Gauge> all = gauges.read(progress, Instant.now());
        Stream<String> idle = progress.running().isEmpty() ? Stream.of(idleReason(progress)) : Stream.empty();
        if (Terminal.REDRAWS) {
            int nameWidth =
                    all.stream().mapToInt(gauge -> gauge.name().length()).max().orElseThrow();
            Terminal.live(Stream.concat(
                            all.stream().limit(MAX_BARS).map(gauge -> gauge.withBar(nameWidth)),
                            all.size() > MAX_BARS ? Stream.of("and " + (all.size() - MAX_BARS) + " more") : idle)
                    .toList());
        } else {
            lines.offer(Stream.concat(all.stream().map(Gauge::plain), idle).collect(Collectors.joining(" | ")));
        }
    }

    private String idleReason(SweepProgress progress) {
        return switch (progress.state()) {
            case Sweep.REDUCING -> "making the ensemble";
            case Sweep.PAUSED -> "paused until `sweepyard resume " + sweep + "`";
            default ->
                Objects.toString(progress.unfit(), "waiting for a " + (workers.length == 0 ? "worker" : "free worker"));
        };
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
}
