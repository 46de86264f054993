package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Measurements for docs/performance.md. Its name keeps it out of the usual tests: run it with -Dit.test=ScaleBenchmark. */
class ScaleBenchmark {
    @TempDir
    Path folder;

    @Test
    void manyWorkersOnInstantTrials() throws IOException, SQLException {
        int trials = Integer.getInteger("trials", 10_000);
        try (Installation yard = new Installation(folder, Map.of("SWEEPYARD_LEASE", "30s"));
                Cluster cluster = new Cluster(yard, List.of("coordinator", "reducer"));
                SimulatedWorkers workers = new SimulatedWorkers(cluster, 200)) {
            Files.write(
                    yard.file("validation.csv"),
                    Files.readAllLines(yard.file("validation.csv")).subList(0, 11));
            Path file = yard.sweepFile(
                    "scale", "lr: {min: 1e-5, max: 1e-3}, weight_decay: {min: 0.0, max: 0.1}", "run_cap: " + trials);
            Files.writeString(
                    file, Files.readString(file).replace("grid", "random").replace(", test: test.csv", ""));
            yard.withData(cluster.api(), file).post("sweeps").then().statusCode(201);
            await().atMost(Duration.ofMinutes(20))
                    .pollInterval(Duration.ofSeconds(2))
                    .until(() -> !cluster.column("select 1 from sweeps where ended_at is not null")
                            .isEmpty());

            assertThat(cluster.column("select count(*) from leaderboard where state = 'finished'"))
                    .containsExactly(String.valueOf(trials));
            System.out.println("Trials a second in each thousand: " + cluster.column("""
                    select round(count(*) / extract(epoch from max(ended_at) - min(ended_at)))
                    from (select ended_at, (row_number() over (order by ended_at) - 1) / 1000 as thousand from attempts where state = 'finished') ended
                    group by thousand order by thousand"""));
            System.out.println("From submission to ensemble: "
                    + cluster.column("select round(%d / extract(epoch from ended_at - created_at), 1) from sweeps"
                            .formatted(trials)));
        }
    }

    @Test
    void oneWorkersMemoryAndReactionTimes() throws IOException {
        try (Installation yard = new Installation(folder, Map.of("SWEEPYARD_LEASE", "30s"))) {
            yard.serve(0);
            Installation.Launched worker = yard.launch("worker");
            List<String> resident = new ArrayList<>();
            List<Double> delays = new ArrayList<>();
            for (int round = 0; round < 6; round++) {
                yard.awaitValue("select count(*) from workers where alive", "1");
                Path file = yard.sweepFile(
                        "memory",
                        "epochs: 2, max_length: {min: 8, max: 34}, batch_size: {min: 3, max: 60}, tapt_epochs: {values: [0, 1]},"
                                + " tapt_seed: {min: 0, max: 99999}, lr: {values: [0.01, 1e30], probabilities: [0.75, 0.25]}",
                        "run_cap: 20\nseed: " + round);
                int id = yard.submit(
                        Files.writeString(file, Files.readString(file).replace("grid", "random")));
                yard.summary(id);
                delays.add(yard.number(
                        "select extract(epoch from min(started_at) - min(created_at))::numeric(9, 2) from attempts join sweeps using (sweep_id) where sweep_id = "
                                + id));
                Files.readAllLines(Path.of("/proc/" + worker.process().pid() + "/status")).stream()
                        .filter(line -> line.startsWith("VmRSS"))
                        .forEach(line -> resident.add(Long.parseLong(line.replaceAll("\\D", "")) / 1024 + " MB"));
            }
            assertThat(yard.column("select distinct state from runs"))
                    .containsExactlyInAnyOrder("finished", "diverged");
            System.out.println("Resident after each 20 runs: " + resident + "; "
                    + yard.column("select state || ' ' || count(*) from runs group by state"));
            System.out.println("Seconds from a submission to its first run: " + delays);

            int id = yard.submit(yard.sweepFile("orphan", "epochs: 9000", ""));
            yard.awaitValue("select count(*) from stages where step > 0 and sweep_id = " + id, "1");
            yard.launch("worker");
            yard.awaitValue("select count(*) from workers where alive", "2");
            Instant killed = Instant.now();
            Installation.kill(worker.process().toHandle());
            yard.awaitValue("select count(*) from attempts where started_at is not null and sweep_id = " + id, "2");
            System.out.println("Seconds until a killed worker's run starts elsewhere: "
                    + Duration.between(killed, Instant.now()).toSeconds());
        }
    }
}
