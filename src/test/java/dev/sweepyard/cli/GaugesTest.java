package dev.sweepyard.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.cli.Gauges.Gauge;
import dev.sweepyard.store.Summaries.Activity;
import dev.sweepyard.store.Summaries.SweepProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class GaugesTest {
    private final Gauges gauges = new Gauges();

    @Test
    void timeLeftIgnoresTheStartUpCountsDownAndHoldsThroughAStall() {
        assertThat(run(0, training(1, 0)).text()).isEqualTo("huber 0/100");
        assertThat(run(500, training(1, 10)).text()).isEqualTo("huber 10/100");
        assertThat(run(510, training(1, 20)).text()).isEqualTo("huber 20/100, 80 s left");
        assertThat(run(514, training(1, 20)).text()).endsWith("76 s left");
        assertThat(run(900, training(1, 20)).text()).endsWith("70 s left");
    }

    @Test
    void nextStageHasAPaceOfItsOwn() {
        List.of(10, 20, 30).forEach(step -> run(step, training(1, step)));
        assertThat(run(40, training(2, 0)).text()).isEqualTo("huber 0/100");
        run(60, training(2, 10));
        assertThat(run(80, training(2, 20)).text()).endsWith("3 min left");
    }

    @Test
    void evaluationHasItsOwnCountAndTimeAndTheStageKeepsItsPace() {
        List.of(10, 20, 30).forEach(step -> run(step, training(1, step)));
        run(31, evaluating(0));
        run(32, evaluating(10));
        assertThat(run(33, evaluating(20)).text()).isEqualTo("huber 30/100, 67 s left; evaluating 20/80, 6 s left");
        assertThat(run(50, training(1, 40)).text()).isEqualTo("huber 40/100, 90 s left");
    }

    @Test
    void downloadHasABar() {
        run(0, downloading(0));
        run(1, downloading(50));
        assertThat(run(2, downloading(100)).withBar(7))
                .isEqualTo("trial 7  █████░░░░░░░░░░░░░░░  100/400 MB, 6 s left, downloading model.safetensors");
    }

    @Test
    void sweepHasATimeBeforeItsFirstTrialEndsAndAPauseDoesNotCount() {
        sweep(0, "running", 4, 0);
        sweep(10, "running", 4, 0.25);
        assertThat(sweep(15, "running", 4, 0.5).plain()).isEqualTo("trials: 0/4, 70 s left");
        assertThat(sweep(20, "paused", 4, 0.5).plain()).isEqualTo("trials: 0/4");
        sweep(9000, "running", 4, 0.5);
        sweep(9005, "running", 4, 0.75);
        assertThat(sweep(9010, "running", 4, 1).plain()).endsWith("60 s left");
    }

    @Test
    void endlessSweepHasNeitherBarNorTime() {
        sweep(0, "running", null, 0);
        sweep(1, "running", null, 0.25);
        assertThat(sweep(2, "running", null, 0.5).withBar(6)).isEqualTo("trials  0/∞");
    }

    @Test
    void longTimesAreRoundedToMinutes() {
        assertThat(Pace.inWords(Duration.ofSeconds(7190))).isEqualTo("2 h 0 min");
    }

    private Gauge run(int second, Activity activity) {
        return read(second, "running", 4, 0, List.of(activity)).get(1);
    }

    private Gauge sweep(int second, String state, Integer planned, double partial) {
        return read(second, state, planned, partial, List.of()).get(0);
    }

    private List<Gauge> read(int second, String state, Integer planned, double partial, List<Activity> running) {
        return gauges.read(
                new SweepProgress(1, "sweep", state, null, planned, 0, partial, "val_pearson", null, null, running),
                Instant.ofEpochSecond(second));
    }

    private static Activity training(int stage, int step) {
        return new Activity(7, 9, "huber", stage, step, 100);
    }

    private static Activity evaluating(int batch) {
        return new Activity(7, 9, "huber; evaluating " + batch + "/80", 1, 30, 100);
    }

    private static Activity downloading(int megabytes) {
        return new Activity(7, 9, "downloading model.safetensors: " + megabytes + " of 400 MB", 0, 0, 0);
    }
}
