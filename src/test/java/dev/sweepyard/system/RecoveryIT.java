package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.Json;
import dev.sweepyard.store.Summaries;
import dev.sweepyard.system.Installation.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens when processes are frozen, interrupted or killed. */
class RecoveryIT {
    private static final String LONG_RUN = "learning_rate: 0.003, epochs: 80, eval_steps: 300";
    private static final String UNDER_WAY = "select count(*) from stages where step > 0 and not finished";

    @TempDir
    Path folder;

    @Test
    void frozenWorkersRunIsRetakenAndItsLateWritesRefused() throws IOException {
        // A stand-in for the driver's tool, on a machine whose libtorch has no CUDA.
        Path tools = Files.createDirectory(folder.resolve("tools"));
        Files.setPosixFilePermissions(
                Files.writeString(tools.resolve("nvidia-smi"), "#!/bin/sh\necho 'Test Card, 9.0, 81559'\n"),
                PosixFilePermissions.fromString("rwx------"));
        try (Installation yard = new Installation(
                folder, Map.of("PATH", tools + ":" + System.getenv("PATH"), "CUDA_VISIBLE_DEVICES", ""))) {
            yard.serve(0);
            Launched frozen = yard.launch("worker");
            int id = yard.submit(yard.sweepFile("frozen", LONG_RUN, ""));
            yard.awaitValue(UNDER_WAY, "1");
            Installation.signal("STOP", frozen.process().pid());
            try {
                yard.launch("worker");
                yard.awaitValue("select count(*) from attempts where started_at is not null", "2");
            } finally {
                Installation.signal("CONT", frozen.process().pid());
            }

            assertThat(yard.summary(id).state()).isEqualTo("finished");
            assertThat(yard.column("select state from attempts where started_at is not null order by attempt_id"))
                    .containsExactly("lost", "finished");
            assertThat(yard.column("select step from curves where metric = 'val_pearson' order by step"))
                    .containsExactly("300", "600", "900", "1200");
            assertThat(frozen.output())
                    .contains("has a GPU (Test Card), but this libtorch cannot use it")
                    .doesNotContain("run 1: finished");
            await().atMost(Installation.PATIENCE)
                    .untilAsserted(() -> assertThat(
                                    yard.home().resolve("artifacts").toFile().list())
                            .hasSize(1));
        }
    }

    @Test
    void aRunThatKeepsKillingItsWorkerFailsAndTheNextOneRuns() throws IOException {
        try (Installation yard = new Installation(folder, Map.of())) {
            Launched server = yard.serve(1);
            int id = yard.submit(yard.sweepFile("lethal", "epochs: {values: [9000, 1]}", "parallelism: 1"));
            for (int attempt = 1; attempt <= 5; attempt++) {
                yard.awaitValue("select count(*) from attempts where started_at is not null", String.valueOf(attempt));
                server.process()
                        .children()
                        .filter(child -> child.info().commandLine().orElse("").contains(" worker"))
                        .forEach(Installation::kill);
            }
            assertThat(yard.summary(id).trials())
                    .extracting(Summaries.TrialSummary::state)
                    .containsExactly("finished", "failed");
            assertThat(yard.column("select error from runs where state = 'failed'")
                            .get(0))
                    .contains("lost 5 workers in a row");
        }
    }

    @Test
    void runCarriesOnAfterAnInterruptionAndAfterAKill() throws IOException {
        try (Installation yard = new Installation(folder, Map.of())) {
            String file = yard.sweepFile("long", LONG_RUN + ", seed: {values: [1, 2]}", "")
                    .toString();
            Launched interrupted = yard.launch("run", file);
            await().atMost(Installation.PATIENCE)
                    .until(() -> interrupted.output().contains("Trial 1 finished"));
            yard.awaitValue(UNDER_WAY, "1");
            interrupted.process().destroy();
            assertThat(interrupted.expect(143)).contains("run the same command again");
            assertThat(yard.home().resolve("postgres/postmaster.pid")).doesNotExist();

            Launched killed = yard.launch("run", file);
            await().atMost(Installation.PATIENCE).until(() -> killed.output().contains("Carrying on with sweep 1"));
            yard.awaitValue("select count(*) from attempts where state = 'running'", "1");
            Installation.kill(killed.process().toHandle());

            assertThat(yard.launch("run", file, "--out", "out").expect(0))
                    .contains("Carrying on with sweep 1", "Ensemble 1");
            assertThat(yard.file("out/predictions.csv")).content().hasLineCount(21);
            JsonNode summary = Json.read(Files.readString(yard.file("out/summary.json")), JsonNode.class);
            assertThat(summary.at("/trials/1/train_examples_per_s").asDouble()).isPositive();
            assertThat(summary.at("/ensemble/metrics/val_pearson").asDouble()).isGreaterThan(0.9);
            assertThat(yard.launch(
                                    "sql",
                                    "select string_agg(state, ' ' order by attempt_id) from attempts where started_at is not null")
                            .expect(0))
                    .contains("finished released lost finished");
            assertThat(yard.home().resolve("postgres/postmaster.pid")).doesNotExist();
        }
    }
}
