package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import com.google.common.primitives.Doubles;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.Predictor;
import io.restassured.response.ValidatableResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Predicting and exporting, through the commands and REST. */
class PredictIT extends SharedServer {
    private static final Pattern DECIMAL = Pattern.compile("\\d+\\.\\d+");

    private int sweep;

    @BeforeAll
    void train() throws IOException {
        sweep = yard.submit(yard.sweepFile(
                "scores",
                "precision: fp32, tapt_epochs: 1, lr: {values: [0.004, 0.008, 1e-9]}, stages: {value: [{epochs: 2}, {loss: plcc, epochs: 1}]}",
                "ensemble: {top_k: 2, method: weighted}"));
        yard.summary(sweep);
    }

    @Test
    void theWorkersAndAnExportedFolderReproduceTheEnsemblesStoredPredictions() throws IOException {
        List<Double> stored = numbers(
                "select greatest(0, least(5, prediction)) from ensemble_predictions where split = 'validation' and sweep_id = %d order by position"
                        .formatted(sweep));
        assertThat(yard.launch("predict", "scores", "validation.csv", "--out", "served")
                        .expect(0))
                .contains("Predicted 60 rows");
        assertClose(targets(Files.readString(yard.file("served/predictions.csv"))), stored);

        Files.writeString(yard.file("sorted.csv"), "커피,영화\nsentence1,sentence2\n기차,버스\n");
        assertThat(yard.launch("predict", "scores", "sorted.csv", "--out", "served")
                        .expect(2))
                .contains("above the header");
        assertThat(yard.launch("predict", "./blend", "test.csv", "--out", "served")
                        .expect(2))
                .contains("There is no ./blend/");
        assertClose(targets(Files.readString(yard.file("served/predictions.csv"))), stored);

        yard.launch("export", "scores", "--out", "blend").expect(0);
        assertThat(yard.launch("export", "scores", "--out", "blend").expect(2)).contains("is not an empty folder");
        assertThat(Files.readString(yard.file("blend/README.md"))).contains("val_pearson");
        try (Stream<Path> files = Files.walk(yard.file("blend"))) {
            assertThat(files.filter(file -> file.toString().matches(".*\\.(json|md)")))
                    .hasSize(2 + 2 * 5)
                    .allSatisfy(file -> assertThat(Files.readString(file)).doesNotContain(Fixtures.ROOT.toString()));
        }
        Files.write(
                yard.file("korean.csv"),
                Files.readString(yard.file("validation.csv"))
                        .replace("sentence1", "질문")
                        .getBytes("x-windows-949"));
        yard.launch(
                        Map.of("SWEEPYARD_HOME", yard.file("no-home").toString()),
                        "predict",
                        "blend",
                        "korean.csv",
                        "--encoding=cp949",
                        "--column=sentence1=질문",
                        "--out",
                        "alone")
                .expect(0);
        assertClose(targets(Files.readString(yard.file("alone/predictions.csv"))), stored);
        assertThat(yard.file("no-home")).doesNotExist();
        await().atMost(Installation.PATIENCE)
                .untilAsserted(() -> assertThat(
                                yard.home().resolve("artifacts").toFile().list())
                        .noneMatch(name -> name.startsWith("export-")));
    }

    @Test
    void aFewRowsAreAnsweredAtOnceAndMistakesAreNamed() throws IOException {
        String run = best();
        Row row = Fixtures.learnableRows(1, 2).get(0);
        double answer = ask("run:" + run, List.of(row.inputs()))
                .statusCode(200)
                .extract()
                .jsonPath()
                .getDouble("predictions[0].prediction");
        assertThat(answer)
                .isCloseTo(
                        yard.number(
                                "select greatest(0, prediction) from predictions where split = 'validation' and position = 0 and run_id = "
                                        + run),
                        within(1e-5));
        ask("run:" + run, List.of(Map.of("sentence1", "커피")))
                .statusCode(400)
                .body("detail", containsString("sentence2"));
        ask("run:" + run, Collections.nCopies(257, row.inputs()))
                .statusCode(400)
                .body("detail", containsString("1 to 256"));
        ask("run:" + run + "/tapt", List.of(row.inputs())).statusCode(400).body("detail", containsString("no head"));
        ask("run:99999", List.of(row.inputs())).statusCode(404);
        String worst = "from leaderboard where rank = 3 and sweep_id = " + sweep;
        yard.awaitValue("select collected " + worst, "t");
        ask("trial:" + yard.column("select trial_id " + worst).get(0), List.of(row.inputs()))
                .statusCode(409)
                .body("detail", containsString("have been collected"));
    }

    @Test
    void aLongFileKeepsItsOrderAcrossPartsAndWorkers() throws IOException {
        List<String> lines = Files.readAllLines(yard.file("validation.csv"));
        int count = 2 * Predictor.PART_ROWS + 7;
        Path file = Files.write(
                yard.file("long.csv"),
                Stream.concat(
                                Stream.of(lines.get(0)),
                                IntStream.range(0, count).mapToObj(row -> row + lines.get(1 + row % 60)))
                        .toList());
        List<String> result = predictFile("run:" + best(), file).lines().skip(1).toList();
        assertThat(result).hasSize(count);
        List<Double> values = targets("header\n" + String.join("\n", result));
        assertThat(IntStream.range(0, count))
                .allMatch(row -> result.get(row).startsWith(row + "row-")
                        && Math.abs(values.get(row) - values.get(row % 60)) < 1e-5);

        Files.writeString(file, "a,b\n", StandardOpenOption.APPEND);
        yard.api()
                .multiPart("file", file.toFile())
                .post("jobs/predict?model=scores")
                .then()
                .statusCode(400)
                .body("detail", containsString("line " + (count + 2)));
    }

    @Test
    void aRelationTrialPredictsWithItsFoldsMarkersAndCore() throws IOException {
        Path test = Files.writeString(yard.file("relations-test.csv"), Relations.csv(Relations.learnable(9, 2)));
        int id = yard.submit(
                Files.writeString(yard.file("relations.yaml"), """
                task: relation
                data: {train: t.csv, validation: {folds: 2}, test: u.csv}
                method: grid
                parameters: {model_name: '%s', epochs: 2, learning_rate: 0.01, entity_marker: typed_entity_marker, precision: fp32,
                  entity_embedding: true, core: true, label_constraint: true}
                """.formatted(
                                Fixtures.model("bert").folder())),
                Map.of(
                        "train",
                        Files.writeString(yard.file("t.csv"), Relations.csv(Relations.learnable(80, 1))),
                        "test",
                        test));
        long trial = yard.summary(id).trials().get(0).id();
        String stored = yard.api().get("sweeps/" + id + "/predictions").asString();
        String predicted = predictFile("trial:" + trial, test);
        assertThat(DECIMAL.matcher(predicted).replaceAll(""))
                .isEqualTo(DECIMAL.matcher(stored).replaceAll(""));
        assertClose(targets(predicted), targets(stored));
    }

    @Test
    void aRunAndItsExportAreTheSameModelToAnotherSweepWhichKeepsIt() throws IOException {
        String run = best();
        yard.launch("export", "run:" + run, "--out", "one").expect(0);
        String yaml = Files.readString(yard.sweepFile("onward", "precision: fp32, epochs: 1, lr: 1e-9", ""));
        Path file = Files.writeString(
                yard.file("onward.yaml"),
                yaml.replaceFirst(
                        "model_name: '.*?'",
                        "model_name: {values: ['run:%1$s', 'run:%1$s/tapt', '%2$s']}"
                                .formatted(run, yard.file("one"))));
        assertThat(yard.launch("check", file.toString()).expect(0)).contains("run:" + run);
        int onward = yard.submit(file);
        yard.summary(onward);
        double score = yard.number("select score from runs where run_id = " + run);
        List<Double> scores = numbers("select score from runs where sweep_id = %d order by run_id".formatted(onward));
        assertClose(List.of(scores.get(0), scores.get(2)), List.of(score, score));
        assertThat(scores.get(1)).as("the TAPT stage, whose head is untrained").isLessThan(score - 0.1);
        yard.api().delete("sweeps/" + sweep).then().statusCode(409).body("detail", containsString("[" + onward + "]"));
        String heir = yard.column("select min(run_id) from runs where sweep_id = " + onward)
                .get(0);
        ask("run:" + heir, List.of(Fixtures.learnableRows(1, 2).get(0).inputs()))
                .statusCode(200);
    }

    private String best() throws IOException {
        return yard.column("select run_id from runs where sweep_id = %d order by score desc".formatted(sweep))
                .get(0);
    }

    private ValidatableResponse ask(String model, List<Map<String, String>> rows) throws IOException {
        return yard.api()
                .contentType("application/json")
                .body(Json.write(Map.of("model", model, "rows", rows)))
                .post("predict")
                .then();
    }

    private String predictFile(String model, Path file) throws IOException {
        int job = yard.api()
                .multiPart("file", file.toFile())
                .queryParam("model", model)
                .post("jobs/predict")
                .then()
                .statusCode(202)
                .extract()
                .path("id");
        await().atMost(Installation.PATIENCE)
                .untilAsserted(() -> yard.api().get("jobs/" + job).then().body("state", equalTo("finished")));
        return yard.api().get("jobs/" + job + "/result").asString();
    }

    private List<Double> numbers(String query) throws IOException {
        return yard.column(query).stream().map(Double::valueOf).toList();
    }

    private static List<Double> targets(String csv) {
        return DECIMAL.matcher(csv)
                .results()
                .map(number -> Double.valueOf(number.group()))
                .toList();
    }

    private static void assertClose(List<Double> actual, List<Double> expected) {
        assertThat(Doubles.toArray(actual)).isNotEmpty().containsExactly(Doubles.toArray(expected), within(1e-5));
    }
}
