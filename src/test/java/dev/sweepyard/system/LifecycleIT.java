package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.nullValue;

import dev.sweepyard.Fixtures;
import dev.sweepyard.store.Summaries.SweepSummary;
import dev.sweepyard.store.Summaries.TrialSummary;
import io.restassured.response.ValidatableResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Changing, sharing and removing sweeps, on two workers. */
class LifecycleIT extends SharedServer {
    private static final String ENDLESS = "epochs: 9000, seed: {values: [1, 2, 3]}";

    @Test
    void anEndlessSweepIsPausedResumedAndStoppedWithItsEnsemble() throws IOException {
        Path file = yard.sweepFile("open", "max_steps: 20, lr: {min: 0.001, max: 0.01}", "");
        int id = yard.submit(Files.writeString(file, Files.readString(file).replace("grid", "random")));
        String trials = "select count(*) from leaderboard where sweep_id = " + id;
        yard.awaitValue("select (" + trials + ") > 2", "t");
        assertThat(yard.launch("pause", "open").expect(0)).contains("is paused");
        yard.awaitValue(trials + " and state = 'running'", "0");
        double held = yard.number(trials);
        // The workers are free, and take other work.
        yard.summary(yard.submit(yard.sweepFile("meanwhile", "max_steps: 2", "")));
        assertThat(yard.number(trials)).isEqualTo(held);

        post(id, "resume").statusCode(200).body("planned_trials", nullValue());
        yard.awaitValue("select (" + trials + ") > " + held, "t");
        yard.launch("stop", "open").expect(0);
        SweepSummary sweep = yard.summary(id);
        assertThat(sweep.state()).isEqualTo("stopped");
        assertThat(sweep.trials()).allMatch(trial -> trial.state().equals("finished"));
        assertThat(sweep.ensemble().members()).isNotEmpty();
        post(id, "pause").statusCode(409);
    }

    @Test
    void capAndSpaceChangeWithoutLosingOrRepeatingATrial() throws IOException {
        int id = yard.submit(yard.sweepFile("grows", "max_steps: 3, seed: {values: [11, 12, 13]}", "run_cap: 2"));
        long firstEnsemble = yard.summary(id).ensemble().id();
        assertThat(yard.launch("update", "grows", "--run-cap=9").expect(0)).contains("up to 3 trials");
        assertThat(yard.summary(id).trials()).hasSize(3);
        yard.launch(
                        "update",
                        "grows",
                        yard.sweepFile("grows", "max_steps: 3, seed: {values: [10, 12, 14]}", "")
                                .toString())
                .expect(0);
        assertThat(yard.summary(id).ensemble().id()).isGreaterThan(firstEnsemble);
        assertThat(yard.column(
                        "select revision || ':' || (parameters ->> 'seed') from leaderboard where sweep_id = %d order by trial_id"
                                .formatted(id)))
                .containsExactly("1:11", "1:12", "2:13", "3:10", "3:14");
        assertThat(yard.number("select count(*) from revisions where sweep_id = " + id))
                .isEqualTo(3);
        Map<String, String> refusals = Map.of(
                "{metric: {name: val_loss}}",
                "cannot change",
                "{data: {train: other.csv}}",
                "cannot change",
                "{run_capp: 3}",
                "run_cap");
        for (Map.Entry<String, String> refusal : refusals.entrySet()) {
            yard.api()
                    .body(refusal.getKey())
                    .patch("sweeps/" + id)
                    .then()
                    .statusCode(400)
                    .body("detail", containsString(refusal.getValue()));
        }
    }

    @Test
    void aChangedSpaceRunsOnlyThoseCancelledTrialsThatItStillHas() throws IOException {
        int id = yard.submit(yard.sweepFile("mistaken", "max_steps: {values: [200000, 600]}, epochs: 9000", ""));
        yard.awaitValue("select count(*) from runs where state = 'running' and sweep_id = " + id, "2");
        post(id, "cancel");
        yard.summary(id);
        yard.api().body("description: harmless").patch("sweeps/" + id).then().body("resumed", equalTo(false));
        yard.api()
                .body("{name: mended, parameters: {max_steps: {values: [600, 2]}}}")
                .patch("sweeps/" + id)
                .then()
                .body("resumed", equalTo(true));
        assertThat(yard.summary(id).sweep()).isEqualTo("mended");
        assertThat(yard.column("select state from leaderboard where sweep_id = %d order by trial_id".formatted(id)))
                .containsExactly("cancelled", "finished", "finished");
    }

    @Test
    void aSweepWhoseFirstTrialsFailStopsAndSaysWhyAndRetryMendsIt() throws IOException {
        Path model = Files.createDirectory(yard.file("model"));
        for (String name : List.of("config.json", "tokenizer.json", "model.safetensors")) {
            Files.copy(Fixtures.model("bert").folder().resolve(name), model.resolve(name));
        }
        int blocker = occupyBothWorkers();
        Path file = yard.sweepFile("fragile", "max_steps: 1, seed: {min: 101, max: 109}", "parallelism: 1");
        int id = yard.submit(Files.writeString(
                file,
                Files.readString(file).replace(Fixtures.model("bert").folder().toString(), model.toString())));
        Files.move(model, yard.file("away"));
        post(blocker, "cancel");
        SweepSummary failed = yard.summary(id);
        assertThat(failed.state()).isEqualTo("failed");
        assertThat(failed.error()).contains("first 5 trials all failed", "has no config.json");
        assertThat(failed.trials()).hasSize(5);

        Files.move(yard.file("away"), model);
        yard.launch("retry", "fragile").expect(0);
        assertThat(yard.summary(id).trials())
                .hasSize(9)
                .allMatch(trial -> trial.state().equals("finished"));
        post(id, "retry").statusCode(409);
    }

    @Test
    void priorityComesFirstThenSweepsTakeTurnsAndCancelFreesWorkersInFiveSeconds() throws IOException {
        int blocker = occupyBothWorkers();
        List<Integer> ids = new ArrayList<>();
        for (int sweep = 0; sweep < 3; sweep++) {
            ids.add(yard.submit(yard.sweepFile(
                    "turn" + sweep,
                    "max_steps: 30, seed: {min: %d0, max: %<d3}".formatted(20 + sweep),
                    sweep == 2 ? "priority: 1" : "")));
        }
        double cancelled = yard.number("select extract(epoch from now())");
        post(blocker, "cancel");
        for (int id : ids) {
            yard.summary(id);
        }
        String attempts = "from attempts where sweep_id > " + blocker;
        assertThat(yard.number("select extract(epoch from min(started_at)) " + attempts) - cancelled)
                .isLessThan(5);
        List<Integer> order = yard.column("select sweep_id " + attempts + " order by attempt_id").stream()
                .map(Integer::valueOf)
                .toList();
        assertThat(order.subList(0, 4)).containsOnly(ids.get(2));
        assertThat(order.subList(4, 6)).containsExactly(ids.get(0), ids.get(1));
        assertThat(yard.summary(blocker).trials())
                .extracting(TrialSummary::state)
                .containsOnly("cancelled");
    }

    @Test
    void parallelismLeavesAWorkerToOthers() throws IOException {
        int id = yard.submit(yard.sweepFile("single", ENDLESS, "priority: 9\nparallelism: 1"));
        yard.summary(yard.submit(yard.sweepFile("beside", "max_steps: 2, seed: {min: 301, max: 303}", "")));
        assertThat(yard.number("select count(*) from attempts where sweep_id = " + id))
                .isOne();
        yard.api().body("{\"parallelism\": 2}").patch("sweeps/" + id).then().statusCode(200);
        yard.awaitValue("select count(*) from runs where state = 'running' and sweep_id = " + id, "2");
        post(id, "cancel");
        yard.summary(id);
    }

    @Test
    void anIdempotencyKeyMakesOneSweepAndListsArePaged() throws IOException {
        Path file = yard.sweepFile("once", "max_steps: 1, seed: {min: 401, max: 403}", "");
        int id = yard.withData(file)
                .header("Idempotency-Key", "k")
                .post("sweeps")
                .then()
                .statusCode(201)
                .extract()
                .path("id");
        yard.summary(id);
        assertThat(yard.launch("submit", file.toString(), "--idempotency-key=k")
                        .expect(0)
                        .lines())
                .last()
                .isEqualTo(String.valueOf(id));
        yard.withData(yard.sweepFile("other", "max_steps: 2", ""))
                .header("Idempotency-Key", "k")
                .post("sweeps")
                .then()
                .statusCode(409);

        yard.api()
                .get("sweeps/once/trials?limit=2")
                .then()
                .body("parameters.seed", equalTo(List.of(401, 402)))
                .header("Link", "</api/v1/sweeps/once/trials?offset=2&limit=2>; rel=\"next\"");
        yard.api()
                .get("sweeps/once/trials?offset=2&limit=2")
                .then()
                .body("parameters.seed", equalTo(List.of(403)))
                .header("Link", nullValue());
        for (String list : List.of("sweeps", "datasets", "ensembles")) {
            yard.api().get(list + "?limit=1").then().body("size()", equalTo(1));
            yard.api().get(list + "?limit=0").then().statusCode(400);
        }
    }

    @Test
    void deletingKeepsWhatAnotherSweepUses() throws IOException {
        int id = yard.submit(yard.sweepFile("doomed", "max_steps: 9, lr: 0.01, seed: {values: [501, 502]}", ""));
        yard.summary(id);
        int heir = yard.submit(yard.sweepFile("heir", "max_steps: 9, lr: 0.01, seed: 502", ""));
        yard.summary(heir);
        List<Path> checkpoints =
                yard.column("select checkpoint from stages where sweep_id = %d order by run_id".formatted(id)).stream()
                        .map(yard.home().resolve("artifacts")::resolve)
                        .toList();
        yard.api()
                .body("{\"name\": \"keepsake\", \"sweeps\": [\"heir\", \"doomed\"]}")
                .post("ensembles")
                .then()
                .statusCode(201);

        assertThat(yard.launch("delete", "doomed").expect(2)).contains("keepsake");
        yard.launch("delete", "doomed", "--with-ensembles").expect(0);
        yard.api().get("sweeps/" + id).then().statusCode(404);
        assertThat(checkpoints).map(Files::exists).containsExactly(false, true);
        assertThat(yard.number("select count(*) from predictions where sweep_id = " + heir))
                .isEqualTo(80);
    }

    private int occupyBothWorkers() throws IOException {
        int id = yard.submit(yard.sweepFile("blocker", ENDLESS, "priority: 9"));
        yard.awaitValue("select count(*) from stages where step > 0 and sweep_id = " + id, "2");
        yard.api().delete("sweeps/" + id).then().statusCode(409);
        return id;
    }

    private ValidatableResponse post(int sweep, String action) throws IOException {
        return yard.api().post("sweeps/" + sweep + "/" + action).then();
    }
}
