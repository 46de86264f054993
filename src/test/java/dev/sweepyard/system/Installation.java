package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sweepyard.Fixtures;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.store.ReaderAccess;
import dev.sweepyard.store.Summaries;
import io.restassured.RestAssured;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The packaged application with a home of its own, driven through ./sweepyard and REST as a user would. */
final class Installation implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    static final String DATA = "{train: train.csv, validation: validation.csv, test: test.csv}";

    /** A command that is running, with its output and errors together in a file. */
    record Launched(Process process, Path log) {
        String output() throws IOException {
            return Files.readString(log);
        }

        /** Waits for the end, checks the exit code and returns the output. */
        String expect(int exitCode) throws IOException {
            await().atMost(PATIENCE).until(() -> !process.isAlive());
            assertThat(process.exitValue()).as(output()).isEqualTo(exitCode);
            return output();
        }
    }

    private final Path folder;
    private final Map<String, String> environment = new HashMap<>();
    private final List<Process> processes = new ArrayList<>();

    Installation(Path folder, Map<String, String> settings) throws IOException {
        this.folder = folder;
        environment.putAll(Map.of(
                "SWEEPYARD_HOME",
                home().toString(),
                "HF_HUB_OFFLINE",
                "1",
                "HF_HOME",
                folder.resolve("hf").toString(),
                "SWEEPYARD_LEASE",
                "5s",
                "JAVA_HOME",
                System.getProperty("java.home")));
        environment.putAll(settings);
        writeRows("train.csv", Fixtures.learnableRows(240, 1));
        writeRows("validation.csv", Fixtures.learnableRows(60, 2));
        writeRows("test.csv", Fixtures.learnableRows(20, 3));
    }

    Path home() {
        return folder.resolve("home");
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    Launched launch(String... arguments) throws IOException {
        return launch(Map.of(), arguments);
    }

    Launched launch(Map<String, String> variables, String... arguments) throws IOException {
        return launchCommand(
                variables, Lists.asList(Path.of("sweepyard").toAbsolutePath().toString(), arguments));
    }

    /** Sends SIGTERM, and waits for the end. */
    void end(Launched launched) {
        launched.process().destroy();
        await().atMost(PATIENCE).until(() -> !launched.process().isAlive());
    }

    Launched launchCommand(Map<String, String> variables, List<String> command) throws IOException {
        Path log = Files.createTempFile(folder, "process", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(SWEEPYARD|QUARKUS|KAFKA)_.*"));
        builder.environment().putAll(environment);
        builder.environment().putAll(variables);
        Process process = builder.start();
        processes.add(process);
        return new Launched(process, log);
    }

    Launched serve(int workers) throws IOException {
        Launched server = launch("serve", "--workers=" + workers);
        await().atMost(PATIENCE)
                .until(() -> !server.process().isAlive() || server.output().contains("Sweepyard is running"));
        assertThat(server.process().isAlive()).as(server.output()).isTrue();
        awaitValue("select count(*) from workers where alive", String.valueOf(workers));
        return server;
    }

    JsonNode serverFile() throws IOException {
        return Json.read(Files.readString(home().resolve("server.json")), JsonNode.class);
    }

    RequestSpecification anonymous() throws IOException {
        return RestAssured.given().baseUri(serverFile().get("url").asText()).basePath("/api/v1");
    }

    RequestSpecification api() throws IOException {
        return anonymous()
                .header(
                        "Authorization",
                        "Bearer " + Files.readString(home().resolve("token")).strip());
    }

    /** Writes a grid sweep on the tiny BERT. The parameters are entries of a YAML flow map; the rest is top-level YAML. */
    Path sweepFile(String name, String parameters, String rest) throws IOException {
        String yaml = "task: similarity\ndata: %s\nmethod: grid\nparameters: {model_name: '%s', %s}\n%s\n"
                .formatted(DATA, Fixtures.model("bert").folder(), parameters, rest);
        return Files.writeString(file(name + ".yaml"), yaml);
    }

    RequestSpecification withData(Path sweep) throws IOException {
        return withData(api(), sweep);
    }

    RequestSpecification withData(RequestSpecification server, Path sweep) throws IOException {
        RequestSpecification request = server.multiPart("sweep", sweep.toFile());
        String text = Files.readString(sweep);
        Stream.of("train", "validation", "test")
                .filter(role -> text.contains(role + ".csv"))
                .forEach(role -> request.multiPart(role, file(role + ".csv").toFile()));
        return request;
    }

    int submit(Path sweep) throws IOException {
        return create(withData(sweep));
    }

    /** With the given data files, by their roles. */
    int submit(Path sweep, Map<String, Path> data) throws IOException {
        RequestSpecification request = api().multiPart("sweep", sweep.toFile());
        data.forEach((role, file) -> request.multiPart(role, file.toFile()));
        return create(request);
    }

    private static int create(RequestSpecification submission) {
        return submission
                .post("sweeps")
                .then()
                .log()
                .ifValidationFails()
                .statusCode(201)
                .extract()
                .path("id");
    }

    /** Waits for the sweep to end. */
    Summaries.SweepSummary summary(int sweep) throws IOException {
        awaitValue("select ended_at is not null from sweeps where sweep_id = " + sweep, "t");
        return Json.read(api().get("sweeps/" + sweep).asString(), Summaries.SweepSummary.class);
    }

    /** The first column of a query's rows. */
    List<String> column(String query) throws IOException {
        return ask(query).rows().stream().map(row -> row.get(0)).toList();
    }

    /** A query's rows, each by its columns' names. */
    List<Map<String, String>> rows(String query) throws IOException {
        ReaderAccess.Answer answer = ask(query);
        return answer.rows().stream()
                .map(row -> Maps.asMap(
                        Set.copyOf(answer.columns()),
                        name -> row.get(answer.columns().indexOf(name))))
                .toList();
    }

    private ReaderAccess.Answer ask(String query) throws IOException {
        String answer = api().contentType("text/plain; charset=utf-8")
                .body(query)
                .post("sql")
                .then()
                .log()
                .ifValidationFails()
                .statusCode(200)
                .extract()
                .asString();
        return Json.read(answer, ReaderAccess.Answer.class);
    }

    /** On the private tables. */
    void execute(String statements) throws IOException, SQLException {
        JsonNode connections = serverFile().get("connections");
        try (Connection database = DriverManager.getConnection(
                connections.get("quarkus.datasource.jdbc.url").asText(),
                connections.get("quarkus.datasource.username").asText(),
                connections.get("quarkus.datasource.password").asText())) {
            database.setSchema("sweepyard");
            database.createStatement().execute(statements);
        }
    }

    double number(String query) throws IOException {
        return Double.parseDouble(column(query).get(0));
    }

    void awaitValue(String query, String expected) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(column(query)).as(query).containsExactly(expected));
    }

    /** Kills a process and the Java processes under it at once. PostgreSQL is left behind, as after a real kill. */
    static void kill(ProcessHandle process) {
        List<ProcessHandle> family =
                Stream.concat(Stream.of(process), process.descendants()).toList();
        family.forEach(ProcessHandle::destroyForcibly);
        // A process that nobody has reaped yet counts as alive, but has no command.
        await().atMost(PATIENCE)
                .until(() -> family.stream()
                        .allMatch(member -> member.info().command().isEmpty()));
    }

    static void signal(String name, long pid) throws IOException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid)
                        .start()
                        .onExit()
                        .join()
                        .exitValue())
                .isZero();
    }

    @Override
    public void close() {
        for (Process process : Lists.reverse(processes)) {
            process.destroy();
            await().atMost(PATIENCE).until(() -> !process.isAlive());
        }
    }

    private void writeRows(String name, List<Row> rows) throws IOException {
        Files.writeString(
                file(name),
                rows.stream()
                        .map(row -> String.join(
                                ",",
                                row.id(),
                                row.input("sentence1"),
                                row.input("sentence2"),
                                row.label().toString()))
                        .collect(Collectors.joining("\n", "id,sentence1,sentence2,label\n", "\n")));
    }
}
