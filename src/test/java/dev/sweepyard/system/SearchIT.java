package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sweepyard.Fixtures;
import dev.sweepyard.store.Summaries.SweepSummary;
import dev.sweepyard.store.Summaries.TrialSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Bayes, early stopping and the ends of a search, on two workers. */
class SearchIT extends SharedServer {
    @Test
    void bayesOnTwoWorkersTriesEachOfTwelvePointsOnceAndALaterSweepStartsFromThem() throws IOException {
        String space = "epochs: 4, lr: {values: [1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 0.01]}, loss: {values: [mse, huber]}";
        SweepSummary all = yard.summary(yard.submit(bayes("twelve", space, "run_cap: 50")));
        assertThat(all.trials())
                .extracting(TrialSummary::parameters)
                .hasSize(12)
                .doesNotHaveDuplicates();
        assertThat(all.endReason()).contains("Every point");

        SweepSummary warm = yard.summary(yard.submit(bayes("warm", space, "run_cap: 1\nseed: 1\nwarm_start: twelve")));
        assertThat(warm.trials().get(0).parameters().get("learning_rate").asDouble())
                .isEqualTo(0.01);
    }

    @Test
    void hyperbandCountsEpochsAcrossStagesReplaysStoredOnesAndIgnoresTheDiverged() throws IOException {
        String space = "tapt_epochs: 2, stages: {value: [{epochs: 1}, {epochs: 4}]}, lr: {values: %s}";
        yard.summary(yard.submit(yard.sweepFile("stored", space.formatted("[1e-9]"), "")));
        int id = yard.submit(yard.sweepFile(
                "halving",
                space.formatted("[1e30, 0.01, 1e-9, 2e-9]"),
                "parallelism: 1\nearly_terminate: {type: hyperband, min_iter: 3, eta: 4}"));
        assertThat(yard.summary(id).ensemble().members()).hasSize(1);
        assertThat(yard.column("select state from leaderboard where sweep_id = %d order by trial_id".formatted(id)))
                .containsExactly("diverged", "finished", "stopped", "stopped");
        assertThat(yard.column(
                        "select stop_reason from leaderboard where state = 'stopped' and sweep_id = %d order by trial_id"
                                .formatted(id)))
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("epoch 3", "among 2 runs"),
                        reason -> assertThat(reason).contains("epoch 3", "among 3 runs"));
        assertThat(yard.column(
                        "select reused::text || ' ' || step from stages join runs using (sweep_id, run_id) where stage = 3 and state = 'stopped' and sweep_id = %d order by run_id"
                                .formatted(id)))
                .containsExactly("true 60", "false 30");
    }

    @Test
    void hyperbandComparesWithinAFoldAndSparesHandPickedTrials() throws IOException {
        Path file = yard.sweepFile("folded", "epochs: 4, lr: 1e-9", """
                parallelism: 1
                early_terminate: {type: hyperband, min_iter: 3, eta: 4}
                trials: [{name: good, parameters: {lr: 0.009}}, {name: bad, parameters: {lr: 3e-9}}]
                """);
        Files.writeString(file, Files.readString(file).replace("validation.csv", "{folds: 2}"));
        int id = yard.submit(file);
        assertThat(yard.summary(id).trials())
                .extracting(TrialSummary::state)
                .containsExactly("finished", "finished", "stopped");
        assertThat(yard.column("select state from runs where sweep_id = %d order by run_id offset 4".formatted(id)))
                .containsExactly("stopped", "cancelled");
        assertThat(yard.summary(id).trials().get(2).stopReason()).contains("among 3 runs");
    }

    @Test
    void aTargetOrABudgetEndsAnEndlessSearch() throws IOException {
        SweepSummary target = yard.summary(yard.submit(bayes(
                "target",
                "epochs: 8, lr: {min: 0.008, max: 0.01}",
                "parallelism: 1\nmetric: {name: val_loss, target: 1.0}")));
        assertThat(target.endReason()).contains("reached the target");
        assertThat(target.trials()).hasSize(1);

        int id = yard.submit(bayes("budget", "max_steps: 5, lr: {min: 0.001, max: 0.01}", "time_budget: 2s"));
        assertThat(yard.summary(id).endReason()).contains("time budget");
        assertThat(yard.summary(id).state()).isEqualTo("finished");
        assertThat(yard.number(
                        "select extract(epoch from sum(ended_at - started_at)) from attempts where sweep_id = " + id))
                .isGreaterThan(2);
    }

    @Test
    void anEndlessSearchInWhichEverythingDivergesStops() throws IOException {
        SweepSummary sweep = yard.summary(
                yard.submit(bayes("hopeless", "max_steps: 3, warmup_ratio: 0, lr: {min: 1e29, max: 1e30}", "")));
        assertThat(sweep.error()).contains("first 20 trials all diverged");
    }

    @Test
    void aWandbFileIsCheckedAndRunWithFlags() throws IOException {
        Files.writeString(yard.file("wandb.yaml"), """
                program: train.py
                method: grid
                early_terminate: {type: hyperband, min_iter: 1, eta: 2}
                parameters: {lr: {values: [1e-3, 2e-3]}, 반복: {value: 3}, use_amp: {value: true}}
                """);
        String[] flags = {
            "wandb.yaml",
            "--task=similarity",
            "--train=train.csv",
            "--model=" + Fixtures.model("bert").folder(),
            "--rename=반복=epochs",
            "--ignore=use_amp"
        };
        assertThat(yard.launch("check", "wandb.yaml").expect(2)).contains("--task");
        assertThat(yard.launch(Lists.asList("check", flags).toArray(String[]::new))
                        .expect(0))
                .contains(
                        "read as learning_rate",
                        "up to 2 trials",
                        "0.001 | 0.002",
                        "sample trial",
                        "tokens a row",
                        "after epoch 1, 2,");
        assertThat(yard.launch(Lists.asList("run", flags).toArray(String[]::new))
                        .expect(0))
                .contains("(wandb): finished", "Ensemble");

        yard.launch(
                        "init",
                        "train.csv",
                        "--out=new/first.yaml",
                        "--model=" + Fixtures.model("bert").folder())
                .expect(0);
        assertThat(yard.launch("check", "new/first.yaml").expect(0)).contains("bayes", "3 folds");
        assertThat(yard.launch("check", "--json", "new/first.yaml").expect(0))
                .contains("\"label_shift\"", "\"cut_share\"");
        assertThat(yard.launch("init", "train.csv", "--out=new/first.yaml").expect(2))
                .contains("exists");
    }

    private Path bayes(String name, String parameters, String rest) throws IOException {
        Path file = yard.sweepFile(name, parameters, rest);
        return Files.writeString(file, Files.readString(file).replace("method: grid", "method: bayes"));
    }
}
