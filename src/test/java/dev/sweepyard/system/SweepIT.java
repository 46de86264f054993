package dev.sweepyard.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import dev.sweepyard.MockServer;
import dev.sweepyard.data.Json;
import dev.sweepyard.store.Summaries;
import dev.sweepyard.store.Summaries.EnsembleSummary;
import dev.sweepyard.store.Summaries.SweepSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Sweeps through REST, on real Kafka and PostgreSQL and two worker processes. */
class SweepIT extends SharedServer {
    private static final List<String> TRANSLATED = new CopyOnWriteArrayList<>();

    private MockServer translator;

    @Override
    Map<String, String> settings() throws IOException {
        translator = new MockServer(exchange -> {
            List<String> texts = Json.MAPPER
                    .readTree(exchange.getRequestBody())
                    .get("q")
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList();
            TRANSLATED.addAll(texts);
            MockServer.reply(
                    exchange,
                    texts.size() > 32 ? 400 : 200,
                    Json.write(Map.of(
                                    "translatedText",
                                    texts.stream().map(text -> text + " 네").toList()))
                            .getBytes(UTF_8));
        });
        return Map.of("SWEEPYARD_TRANSLATION_URL", translator.url().toString());
    }

    @AfterAll
    void stopTranslator() {
        translator.close();
    }

    @Test
    void modelLearnsAndTheEnsembleCanBeRecomputedInSql() throws IOException {
        int id = yard.submit(yard.sweepFile(
                "learns",
                "epochs: 8, seed: {values: [1, 2]}, learning_rate: {values: [1e-9, 0.01]}",
                "ensemble: {top_k: 2}"));
        SweepSummary sweep = yard.summary(id);

        List<Double> scores = sweep.trials().stream()
                .map(trial -> trial.metrics().get("val_pearson"))
                .toList();
        assertThat(scores.subList(0, 2)).allMatch(score -> score > 0.9);
        assertThat(scores.subList(2, 4)).as("untrained").allMatch(score -> score < 0.6);
        assertThat(sweep.ensemble().members().get(0).weight())
                .isCloseTo(scores.get(0) / (scores.get(0) + scores.get(1)), within(1e-12));
        assertThat(yard.number("""
                select corr(blend, label) from (
                  select sum(weight * prediction) as blend, min(label) as label
                  from ensemble_members join predictions using (trial_id)
                  where ensemble_id = %d and split = 'validation' group by position) rows
                """.formatted(sweep.ensemble().id())))
                .isCloseTo(sweep.ensemble().metrics().get("val_pearson"), within(1e-12));
        assertThat(yard.column(
                        "select max(value) = min(score) and count(*) = 8 from curves join leaderboard using (sweep_id, trial_id) where metric = 'val_pearson' and sweep_id = %d group by trial_id"
                                .formatted(id)))
                .containsExactly("t", "t", "t", "t");
        assertThat(yard.api().get("sweeps/learns/predictions").asString().lines())
                .hasSize(21)
                .startsWith("id,target")
                .last()
                .asString()
                .startsWith("row-19,");
        yard.api()
                .get("trials/" + sweep.trials().get(0).id())
                .then()
                .body("rank", equalTo(1))
                .body("parameters.weight_decay", equalTo(0.01f));
        yard.api()
                .get("runs/" + sweep.trials().get(0).runs().get(0) + "/curves")
                .then()
                .body("findAll { it.metric == 'val_loss' }.size()", equalTo(8));
    }

    @Test
    void eightTrialsOverTwoTaptSettingsRunTaptTwiceAndALaterSweepNotAtAll() throws IOException {
        String grid =
                "tapt_epochs: 6, tapt_learning_rate: {values: [0.001, 0.002]}, epochs: 1, learning_rate: 0.01, seed: {values: %s}";
        int first = yard.submit(yard.sweepFile("tapt", grid.formatted("[1, 2, 3, 4]"), "ensemble: {top_k: 8}"));
        assertThat(yard.summary(first).trials())
                .hasSize(8)
                .allMatch(trial -> trial.metrics().containsKey("tapt_perplexity"));
        assertThat(yard.column(
                        "select count(*) from stages where kind = 'tapt' and sweep_id = %d group by reused order by reused"
                                .formatted(first)))
                .containsExactly("2", "6");
        assertThat(yard.number("select count(distinct worker_id) from attempts where sweep_id = " + first))
                .isEqualTo(2);
        assertThat(yard.column("select count(*) from attempts where sweep_id = " + first))
                .containsExactly("8");

        int second = yard.submit(yard.sweepFile("tapt", grid.formatted("[4, 5]"), ""));
        yard.summary(second);
        assertThat(yard.column("select kind from stages where not reused and sweep_id = " + second))
                .containsExactly("fine_tuning", "fine_tuning");
        assertThat(yard.number(
                        "select count(distinct run_id) from curves where metric = 'tapt_perplexity' and sweep_id = "
                                + second))
                .isEqualTo(4);
    }

    @Test
    void workerTakesOtherWorkWhileASharedStageIsComputed() throws IOException {
        // The grid's first two points share a long TAPT; the third has another.
        int id = yard.submit(yard.sweepFile(
                "ahead",
                "tapt_epochs: 60, tapt_batch_size: {values: [7, 9]}, max_steps: 1, weight_decay: {values: [0, 0.1]}",
                ""));
        yard.summary(id);
        assertThat(yard.column(
                        "select parameters ->> 'tapt_batch_size' from runs join leaderboard using (sweep_id, trial_id) where sweep_id = %d order by started_at limit 2"
                                .formatted(id)))
                .containsExactlyInAnyOrder("7", "9");
    }

    @Test
    void runFromStoredStagesEqualsTheRunComputedWhole() throws IOException {
        String common =
                "tapt_epochs: 1, tapt_seed: 9, dropout: 0.1, learning_rate: 0.004, stages: {value: [{loss: huber, epochs: 2}%s]}";
        String staged = common.formatted(", {loss: plcc, epochs: 2, learning_rate: 0.003, scheduler: cosine}");
        yard.summary(yard.submit(yard.sweepFile("prefix", common.formatted(""), "")));
        int stored = yard.submit(yard.sweepFile("stored", staged, ""));
        assertThat(yard.summary(stored).trials().get(0).bestStage()).isEqualTo(3);
        for (String checkpoint : yard.column("select checkpoint from stages where sweep_id = " + stored)) {
            Files.delete(yard.home().resolve("artifacts").resolve(checkpoint));
        }
        int whole = yard.submit(yard.sweepFile("whole", staged, ""));
        yard.summary(whole);

        String reused = "select reused from stages where sweep_id = %d order by stage";
        assertThat(yard.column(reused.formatted(stored))).containsExactly("t", "t", "f");
        assertThat(yard.column(reused.formatted(whole))).containsExactly("f", "f", "f");
        for (String query : List.of(
                "select prediction from predictions where sweep_id = %d order by split, position",
                "select value from curves where sweep_id = %d order by stage, metric, step")) {
            assertThat(yard.column(query.formatted(stored)))
                    .isNotEmpty()
                    .isEqualTo(yard.column(query.formatted(whole)));
        }
    }

    @Test
    void namedEnsemblesSpanSweepsAndCountACheckpointOnce() throws IOException {
        String picked = """
                trials:
                  - {name: wide, parameters: {batch_size: 32}}
                  - {name: narrow, parameters: {batch_size: 8}}
                ensemble: {members: {wide: 3, narrow: 1}, round: 1}
                """;
        SweepSummary first =
                yard.summary(yard.submit(yard.sweepFile("picked", "learning_rate: 0.008, epochs: 5", picked)));
        assertThat(first.trials()).map(Summaries.TrialSummary::name).containsExactlyInAnyOrder("wide", "narrow", null);
        assertThat(first.ensemble().members()).map(Summaries.Member::weight).containsExactly(0.75, 0.25);
        assertThat(yard.api()
                        .get("sweeps/picked/predictions")
                        .asString()
                        .lines()
                        .skip(1))
                .allMatch(line -> line.matches("row-\\d+,[0-5]\\.\\d"));
        yard.summary(yard.submit(
                yard.sweepFile("overlap", "learning_rate: 0.008, epochs: 5, batch_size: {values: [8, 12]}", "")));

        assertThat(yard.launch(
                                "ensemble",
                                "picked",
                                "overlap",
                                "--name",
                                "둘 다",
                                "--method",
                                "nnls",
                                "--top-k",
                                "9",
                                "--out",
                                "blend")
                        .expect(0))
                .contains("cross-fitted");
        EnsembleSummary both = Json.read(Files.readString(yard.file("blend/summary.json")), EnsembleSummary.class);
        assertThat(both.members()).hasSize(4);
        assertThat(both.comparison().ensemble().score())
                .isBetween(
                        both.comparison().ensemble().low(),
                        both.comparison().ensemble().high());

        long wide = first.ensemble().members().get(0).trial();
        long twin = (long) yard.number(
                "select trial_id from leaderboard where sweep = 'overlap' and parameters ->> 'batch_size' = '8'");
        yard.api()
                .body("{name: twins, sweeps: [picked], members: {narrow: 3, %d: 1, %d: 1}}".formatted(twin, wide))
                .post("ensembles")
                .then()
                .body("members.weight", equalTo(List.of(0.8f, 0.2f)));

        Path holdout = yard.sweepFile("holdout", "max_steps: 2", "");
        yard.summary(yard.submit(
                Files.writeString(holdout, Files.readString(holdout).replace("validation.csv", "{holdout: 0.25}"))));
        assertThat(
                        yard.number(
                                "select count(*) from predictions join sweeps using (sweep_id) where name = 'holdout' and split = 'validation'"))
                .isBetween(60.0, 66.0);
        yard.api()
                .body("{\"name\": \"x\", \"sweeps\": [\"picked\", \"holdout\"]}")
                .post("ensembles")
                .then()
                .statusCode(400)
                .body("detail", containsString("different validation"));
    }

    @Test
    void randomSearchOnUploadedDataEndsWhenItsSpaceIsExhausted() throws IOException {
        String dataset = yard.api()
                .multiPart("file", yard.file("train.csv").toFile())
                .post("datasets")
                .then()
                .statusCode(201)
                .body("row_count", equalTo(240))
                .extract()
                .path("id");
        Path file = yard.sweepFile(
                "random", "max_steps: 2, batch_size: {values: [4, 8, 8.0]}, seed: {min: 1, max: 2}", "run_cap: 50");
        Files.writeString(
                file,
                Files.readString(file)
                        .replace("grid", "random")
                        .replace(Installation.DATA, "{train: 'dataset:" + dataset + "'}"));
        assertThat(yard.summary(yard.submit(file)).trials())
                .map(Summaries.TrialSummary::parameters)
                .hasSize(4)
                .doesNotHaveDuplicates();
    }

    @Test
    void backTranslationSendsEachTrainingSentenceOnce() throws IOException {
        int id = yard.submit(yard.sweepFile(
                "translated", "back_translation: 1, eda_copies: 1, epochs: 1, seed: {values: [1, 2, 3]}", ""));
        assertThat(yard.summary(id).trials()).allMatch(trial -> trial.state().equals("finished"));
        List<String> sentences = Fixtures.learnableRows(240, 1).stream()
                .flatMap(row -> row.inputs().values().stream())
                .distinct()
                .toList();
        assertThat(TRANSLATED).doesNotHaveDuplicates().containsAll(sentences).hasSize(2 * sentences.size());
        assertThat(yard.number("select min(steps) from stages where sweep_id = " + id))
                .isEqualTo(3 * 240 / 16);
    }

    @Test
    void divergedTrialNeverRanksAndASweepOfThemFailsWithTheCause() throws IOException {
        String parameters = "optimizer: sgd, max_grad_norm: 0, epochs: 1, learning_rate: {values: %s}";
        SweepSummary mixed =
                yard.summary(yard.submit(yard.sweepFile("mixed", parameters.formatted("[1e30, 0.001]"), "")));
        assertThat(mixed.trials())
                .map(trial -> trial.state() + " " + trial.rank())
                .containsExactly("finished 1", "diverged null");
        assertThat(mixed.ensemble().members()).hasSize(1);
        assertThat(yard.launch(
                                "run",
                                yard.sweepFile("hopeless", parameters.formatted("[1e29]"), "")
                                        .toString())
                        .expect(1))
                .contains("Lower the learning rate");
    }

    @Test
    void cancelEndsRunningTrialsAndKeepsTheFinishedOnes() throws IOException {
        int id = yard.submit(yard.sweepFile("endless", "seed: 77, epochs: {values: [1, 9000, 9001, 9002]}", ""));
        yard.awaitValue("select count(*) from stages where step > 0 and sweep_id = " + id, "3");
        assertThat(yard.launch("cancel", "endless").expect(0)).contains("cancelled");

        SweepSummary sweep = yard.summary(id);
        assertThat(sweep.state()).isEqualTo("cancelled");
        assertThat(sweep.trials())
                .map(Summaries.TrialSummary::state)
                .containsExactly("finished", "cancelled", "cancelled");
        assertThat(sweep.ensemble().members()).hasSize(1);
        assertThat(yard.summary(yard.submit(yard.sweepFile("after", "seed: 78, max_steps: 1", "")))
                        .state())
                .isEqualTo("finished");
    }
}
