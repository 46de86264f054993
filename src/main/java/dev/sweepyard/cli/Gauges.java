package dev.sweepyard.cli;

import dev.sweepyard.store.Summaries.Activity;
import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.store.Sweep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a sweep's progress, as it is seen again and again, into how far each part is and how long it still needs. */
final class Gauges {
    /** A worker tells of a download or an evaluation only in the words of its activity. */
    private static final Pattern DOWNLOAD = Pattern.compile("(downloading .+): (\\d+) of (\\d+) MB");

    private static final Pattern EVALUATION = Pattern.compile("(.+)(; evaluating (\\d+)/(\\d+))");

    /** One line of progress. Its total is 0 if the work has no known size. */
    record Gauge(String name, double done, double total, String text) {
        private static final int BAR_CELLS = 20;

        String withBar(int nameWidth) {
            int full = (int) (BAR_CELLS * Math.min(1, done / total));
            String bar = total > 0 ? "█".repeat(full) + "░".repeat(BAR_CELLS - full) + "  " : "";
            return name + " ".repeat(nameWidth - name.length() + 2) + bar + text;
        }

        String plain() {
            return name + ": " + text;
        }
    }

    /** Work whose count only rises. A run's next stage or file is other work. */
    private record Work(long run, String part) {}

    private static final Work SWEEP = new Work(0, "sweep");

    private Map<Work, Pace> earlier = new HashMap<>();
    private Map<Work, Pace> paces = new HashMap<>();

    /** The sweep's own gauge, then one for each run under way. */
    List<Gauge> read(SweepProgress progress, Instant now) {
        // What is not read again is forgotten, so a pause does not count against the sweep's pace.
        earlier = paces;
        paces = new HashMap<>();
        List<Gauge> gauges = new ArrayList<>(List.of(ofSweep(progress, now)));
        progress.running().forEach(running -> gauges.add(ofRun(running, now)));
        return gauges;
    }

    private Gauge ofSweep(SweepProgress progress, Instant now) {
        double done = progress.endedTrials() + progress.partialTrials();
        int total = progress.plannedTrials() == null ? 0 : progress.plannedTrials();
        return new Gauge(
                "trials",
                done,
                total,
                progress.count()
                        + (progress.state().equals(Sweep.RUNNING) ? left(SWEEP, done, total, now) : "")
                        + (progress.bestScore() == null
                                ? ""
                                : ", best " + progress.metric() + " " + Terminal.number(progress.bestScore())));
    }

    private Gauge ofRun(Activity running, Instant now) {
        Matcher evaluation = EVALUATION.matcher(running.activity());
        if (!evaluation.matches()) {
            return ofStage(running, running.activity(), now);
        }
        Gauge stage = ofStage(running, evaluation.group(1), now);
        // One step can be followed by several: of the validation rows and of the test rows, say.
        Work work = new Work(running.run(), "evaluation of " + evaluation.group(4) + " at " + running.step());
        String left = left(work, Integer.parseInt(evaluation.group(3)), Integer.parseInt(evaluation.group(4)), now);
        return new Gauge(stage.name(), stage.done(), stage.total(), stage.text() + evaluation.group(2) + left);
    }

    private Gauge ofStage(Activity running, String activity, Instant now) {
        String name = "trial " + running.trial();
        if (running.steps() > 0) {
            Work stage = new Work(running.run(), "stage " + running.stage());
            return new Gauge(
                    name,
                    running.step(),
                    running.steps(),
                    activity + " " + running.step() + "/" + running.steps()
                            + left(stage, running.step(), running.steps(), now));
        }
        Matcher download = DOWNLOAD.matcher(activity);
        if (!download.matches()) {
            return new Gauge(name, 0, 0, activity);
        }
        int done = Integer.parseInt(download.group(2));
        int total = Integer.parseInt(download.group(3));
        return new Gauge(
                name,
                done,
                total,
                done + "/" + total + " MB" + left(new Work(running.run(), download.group(1)), done, total, now) + ", "
                        + download.group(1));
    }

    private String left(Work work, double done, double total, Instant now) {
        Pace pace = earlier.getOrDefault(work, new Pace(done, now));
        paces.put(work, pace);
        return pace.left(done, total, now);
    }
}
