package dev.sweepyard.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.hasKey;

import io.restassured.builder.MultiPartSpecBuilder;
import io.restassured.path.json.JsonPath;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service's refusals, its access rules, and its ways of starting. */
class ServiceIT extends SharedServer {
    @Override
    int workers() {
        return 1;
    }

    @Test
    void mistakesAreProblemDocumentsAndStoreNothing() throws IOException {
        double before = yard.number("select count(*) from sweeps");
        Path missingModel = yard.sweepFile("missing", "seed: 1", "");
        Map<Path, String> mistakes = Map.of(
                yard.sweepFile("typo", "learnin_rate: 1", ""), "typo.yaml, line 4: parameters.learnin_rate",
                yard.sweepFile("plcc", "loss: plcc, batch_size: {values: [8, 1]}", ""), "PLCC",
                Files.writeString(missingModel, Files.readString(missingModel).replace("models/bert", "models/none")),
                        "does not exist");
        for (Map.Entry<Path, String> mistake : mistakes.entrySet()) {
            yard.withData(mistake.getKey())
                    .post("sweeps")
                    .then()
                    .statusCode(400)
                    .contentType("application/problem+json")
                    .body("detail", containsString(mistake.getValue()));
        }
        yard.api()
                .multiPart("sweep", missingModel.toFile())
                .post("sweeps")
                .then()
                .statusCode(400)
                .body("detail", containsString("-F train=@train.csv"));
        yard.api()
                .contentType("application/json")
                .body("{}")
                .post("sweeps")
                .then()
                .statusCode(415)
                .body("detail", containsString("multipart/form-data"));
        yard.api().get("sweeps/nothing").then().statusCode(404).body("status", equalTo(404));
        assertThat(yard.launch("submit", missingModel.toString()).expect(2).lines())
                .singleElement()
                .asString()
                .contains("missing.yaml, line 4");
        assertThat(yard.number("select count(*) from sweeps")).isEqualTo(before);
    }

    @Test
    void dataInAnotherEncodingWithOtherHeadingsIsTheSameDataAndGetsAReport() throws IOException {
        String rows = "\n가,나,1\n가,나,2\n다,라,2\n";
        String id = yard.api()
                .multiPart("file", "d.csv", ("sentence1,sentence2,label" + rows).getBytes(UTF_8))
                .post("datasets")
                .then()
                .body("row_count", equalTo(3), "data_report.splits[0].conflicting.first_ids", equalTo(List.of("1")))
                .extract()
                .path("id");
        byte[] korean = ("sentence1,sentence2,점수" + rows).getBytes("MS949");
        yard.api()
                .multiPart("file", "d.csv", korean)
                .multiPart("encoding", "cp949")
                .multiPart(new MultiPartSpecBuilder("{label: 점수}")
                        .controlName("columns")
                        .charset(UTF_8)
                        .build())
                .post("datasets")
                .then()
                .body("id", equalTo(id));
        yard.api().get("datasets/" + id + "/data-report").then().body("splits[0].labels.2", equalTo(2));

        String data =
                "{data: {train: 'dataset:%s', validation: {path: v.csv, encoding: cp949, columns: {label: 점수}}, test: null}}"
                        .formatted(id);
        JsonPath receipt = yard.api()
                .multiPart(
                        "sweep", yard.sweepFile("reported", "max_steps: 1", "").toFile())
                .multiPart(new MultiPartSpecBuilder(data)
                        .controlName("overrides")
                        .charset(UTF_8)
                        .build())
                .multiPart("validation", "v.csv", korean)
                .post("sweeps")
                .then()
                .statusCode(201)
                .body("notices", hasItem(containsString("100.0% of the rows of validation are also in train")))
                .extract()
                .jsonPath();
        assertThat(yard.api()
                        .get("sweeps/" + receipt.getInt("id") + "/data-report")
                        .jsonPath()
                        .getMap(""))
                .containsKey("pairs")
                .isEqualTo(receipt.getMap("data_report"));
    }

    @Test
    void everythingNeedsTheTokenAndSqlReadsOnlyResults() throws IOException {
        for (String path : List.of("sweeps", "sql", "openapi")) {
            yard.anonymous()
                    .header("Authorization", "Bearer wrong")
                    .get(path)
                    .then()
                    .statusCode(401)
                    .contentType("application/problem+json");
        }
        yard.api().accept("application/json").get("openapi").then().body("paths", hasKey("/api/v1/sweeps"));
        for (String statement : List.of(
                "select * from sweepyard.secret",
                "delete from sweeps",
                "create temp table t (a int)",
                "select pg_read_file('postgresql.conf')",
                "select set_config('role', 'sweepyard', false)",
                "commit; alter role sweepyard_reader password 'x'")) {
            yard.api().body(statement).post("sql").then().statusCode(400);
        }
        assertThat(yard.launch("sql", "select '가' ~ '\\w' as hangul, current_setting('fsync') as fsync")
                        .expect(0)
                        .lines())
                .last()
                .asString()
                .matches("t +on");
        String url = yard.serverFile()
                .get("connections")
                .get("quarkus.datasource.jdbc.url")
                .asText();
        assertThatThrownBy(() ->
                        DriverManager.getConnection(url, "sweepyard", "guess").close())
                .hasMessageContaining("password authentication failed");
    }

    @Test
    void secondServerOnConfiguredServicesSeesTheSameSweeps(@TempDir Path folder) throws IOException {
        Map<String, String> variables = new HashMap<>();
        yard.serverFile()
                .get("connections")
                .forEachEntry((name, value) ->
                        variables.put(name.toUpperCase(Locale.ROOT).replace('.', '_'), value.asText()));
        try (Installation second = new Installation(folder, variables)) {
            Installation.Launched server = second.launch("serve", "--roles", "coordinator,reducer");
            await().atMost(Installation.PATIENCE).until(() -> server.output().contains("Sweepyard is running"));
            int id = second.submit(second.sweepFile("elsewhere", "max_steps: 5, seed: {min: 10, max: 15}", ""));
            assertThat(yard.summary(id).trials())
                    .hasSize(6)
                    .allMatch(trial -> trial.state().equals("finished"));
            assertThat(second.number("select count(*) from attempts where sweep_id = " + id))
                    .isEqualTo(6);
            assertThat(second.home().resolve("postgres")).doesNotExist();
        }
    }

    @Test
    void serverThatCannotStartSaysWhy(@TempDir Path folder) throws IOException {
        assertThat(yard.launch("serve").expect(1)).contains("Another Sweepyard server is using");
        String takenPort =
                String.valueOf(URI.create(yard.serverFile().get("url").asText()).getPort());
        try (Installation other = new Installation(folder, Map.of("SWEEPYARD_LEASE", "1s"))) {
            assertThat(other.launch("serve", "--port", takenPort).expect(2)).contains("cannot listen");
            assertThat(other.launch("serve").expect(1))
                    .contains("could not start: SWEEPYARD_LEASE must be at least 5s");
        }
    }
}
