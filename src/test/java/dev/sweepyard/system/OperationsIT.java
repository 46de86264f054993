package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.matchesPattern;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sweepyard.MockServer;
import dev.sweepyard.system.Installation.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator relies on: probes, tokens, logs, collection, and workers that leave, hang or are too small. */
class OperationsIT {
    private static final CountDownLatch END = new CountDownLatch(1);

    private static Installation yard;
    private static MockServer silentTranslator;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        silentTranslator = new MockServer(exchange -> Uninterruptibles.awaitUninterruptibly(END));
        yard = new Installation(
                folder,
                Map.of(
                        "SWEEPYARD_LEASE",
                        "30s",
                        "SWEEPYARD_READ_TOKEN",
                        "looking",
                        "OMP_NUM_THREADS",
                        "1",
                        "SWEEPYARD_TRANSLATION_URL",
                        silentTranslator.url().toString()));
        yard.serve(0);
    }

    @AfterAll
    static void stop() {
        END.countDown();
        yard.close();
        silentTranslator.close();
    }

    @Test
    void onlyProbesAreOpenAndTheReadTokenOnlyReads() throws IOException {
        for (String probe : List.of("started", "live", "ready")) {
            yard.anonymous().basePath("/q").get("health/" + probe).then().statusCode(200);
        }
        yard.anonymous().basePath("/q").get("metrics").then().statusCode(401);
        io.restassured.http.Header reader = new io.restassured.http.Header("Authorization", "Bearer looking");
        yard.anonymous().header(reader).basePath("/q").get("metrics").then().body(containsString("sweepyard_demand 0"));
        yard.anonymous().header(reader).get("sweeps").then().statusCode(200);
        yard.anonymous().header(reader).body("select 1").post("sql").then().statusCode(200);
        yard.anonymous().header(reader).post("sweeps/1/cancel").then().statusCode(403);
        yard.anonymous().header(reader).delete("sweeps/1").then().statusCode(403);
    }

    @Test
    void aRunThatIsPreemptedCarriesOnElsewhereToTheSamePredictions() throws IOException {
        // The two trials train alike, as their patience never runs out.
        int id = yard.submit(yard.sweepFile(
                "preempted", "epochs: 40, lr: 0.003, dropout: 0.1, patience: {values: [100, 101]}", "parallelism: 1"));
        assertThat(yard.number("select demand from demand where sweep_id = " + id))
                .isOne();
        Launched first = yard.launch("worker");
        yard.awaitValue("select count(*) from stages where step > 50 and sweep_id = " + id, "1");
        yard.end(first);
        long run = (long) yard.number("select run_id from runs where sweep_id = " + id);
        String saved = yard.column("select savepoint_step from stages where run_id = " + run)
                .get(0);
        sendJunkOnKafka();
        Launched second = yard.launch("worker", "--slots=2");
        yard.summary(id);
        yard.awaitValue("select count(*) from workers where alive", "2");
        yard.end(second);

        assertThat(yard.column(
                        "select count(distinct prediction) from predictions where sweep_id = %d group by split, position"
                                .formatted(id)))
                .hasSize(80)
                .containsOnly("1");
        assertThat(yard.column(
                        "select count(*) = 2 and count(distinct value) = 1 from curves where sweep_id = %d group by metric, step"
                                .formatted(id)))
                .containsOnly("t");
        assertThat(yard.number("select failures from runs where run_id = " + run))
                .isZero();
        assertThat(yard.api().get("runs/" + run + "/log").asString())
                .containsSubsequence(
                        "begins", "tokens a row: median", "released", "carries on from step " + saved, "finished");
        assertThat(first.output()).contains("Sweep " + id + ", run " + run + ": released");
    }

    @Test
    void onlyKeptTrialsHaveCheckpointsAndOneThatEarnsItsPlaceLaterGetsItsBack() throws IOException {
        Launched worker = yard.launch("worker");
        String space = "epochs: 2, seed: 9, tapt_epochs: 1, lr: {values: %s}";
        int id = yard.submit(yard.sweepFile(
                "many",
                space.formatted("[1e-9, 1e-8, 1e-7, 1e-6, 0.008, 0.01]"),
                "ensemble: {top_k: 2}\ntrials: [{name: mine, parameters: {lr: 2e-9}}]"));
        yard.summary(id);
        String kept =
                "select string_agg(parameters ->> 'learning_rate', ' ' order by trial_id) from leaderboard where not collected and sweep_id = ";
        yard.awaitValue(kept + id, "0.0000000020 0.008 0.01");
        await().atMost(Installation.PATIENCE)
                .untilAsserted(() -> assertThat(
                                yard.home().resolve("artifacts").toFile().list())
                        .containsExactlyInAnyOrderElementsOf(
                                yard.column("select distinct checkpoint from stages where checkpoint is not null")));

        int later = yard.submit(yard.sweepFile("few", space.formatted("[1e-9, 1e-6]"), "ensemble: {top_k: 1}"));
        long best = yard.summary(later).trials().get(0).id();
        assertThat(yard.column(
                        "select reused::text || ' ' || collected from stages join leaderboard using (sweep_id, trial_id) where stage = 2 and sweep_id = %d order by rank"
                                .formatted(later)))
                .containsExactly("false false", "true true");
        assertThat(yard.launch("pin", String.valueOf(best)).expect(0)).contains("is pinned");
        yard.api().get("trials/" + best).then().body("pinned", equalTo(true));
        yard.end(worker);
    }

    @Test
    void aTrialKeepsItsResultIfItsSweepIsCancelledWhileItIsTrainedAgain() throws IOException {
        Launched worker = yard.launch("worker");
        int id = yard.submit(yard.sweepFile(
                "slow", "epochs: 60, eval_steps: 900, seed: 21, lr: {values: [1e-9, 0.003]}", "ensemble: {top_k: 1}"));
        double score = yard.summary(id).trials().get(1).metrics().get("val_pearson");
        yard.awaitValue("select count(*) from leaderboard where collected and sweep_id = " + id, "1");
        int again = yard.submit(yard.sweepFile("again", "epochs: 60, eval_steps: 900, seed: 21, lr: 1e-9", ""));
        yard.awaitValue("select count(*) from stages where not finished and step > 0 and sweep_id = " + again, "1");
        yard.api().post("sweeps/" + again + "/cancel");
        assertThat(yard.summary(again).ensemble().metrics().get("val_pearson")).isEqualTo(score);
        yard.end(worker);
    }

    @Test
    void aHungWorkerFailsItsRunAndExits() throws IOException {
        int id = yard.submit(yard.sweepFile("hung", "back_translation: 1", ""));
        yard.launch(Map.of("SWEEPYARD_HANG_LIMIT", "5s"), "worker").expect(70);
        assertThat(yard.column("select failures || error from runs where sweep_id = " + id))
                .singleElement()
                .asString()
                .startsWith("1It hung");
        yard.api().post("sweeps/" + id + "/cancel");
        yard.summary(id);
    }

    @Test
    void aRunWaitsForAWorkerThatItFitsAndSaysSo() throws IOException {
        Launched small = yard.launch(Map.of("SWEEPYARD_SLOTS", "2000000000"), "worker");
        int id = yard.submit(yard.sweepFile("large", "max_steps: 2, seed: 12", ""));
        await().atMost(Installation.PATIENCE)
                .untilAsserted(() -> yard.api()
                        .get("sweeps/" + id + "/progress")
                        .then()
                        .body("unfit", containsString("a run needs 56 kB")));
        Launched large = yard.launch("worker");
        assertThat(yard.summary(id).state()).isEqualTo("finished");
        assertThat(small.output()).doesNotContain("started on");
        yard.end(small);
        yard.end(large);
    }

    @Test
    void aProcessorEmulatesATypeOnlyWhileNoWorkerHasIt() throws IOException, SQLException {
        Launched processor = yard.launch("worker");
        yard.awaitValue("select count(*) from workers where alive", "1");
        yard.execute("""
                insert into worker (id, host, device, gpu, memory, precision, partition, alive_until)
                values ('card', 'elsewhere', 'T4', true, 1e10, 'scaled_fp16', 0, now() + '1h')""");
        int id = yard.submit(
                yard.sweepFile("halves", "max_steps: 2, precision: scaled_fp16, seed: {values: [1, 2]}", ""));
        // The card is offered the first run, and the second is made when the processor is asked.
        yard.awaitValue("select count(*) from runs where sweep_id = " + id, "2");
        assertThat(yard.column("select worker_id from attempts where sweep_id = " + id))
                .containsOnly("card");

        yard.execute("""
                update worker set alive_until = now() where id = 'card';
                update attempt set lease_until = now() where worker_id = 'card'""");
        assertThat(yard.summary(id).trials()).extracting("state").containsExactly("finished", "finished");
        yard.end(processor);
    }

    @Test
    void progressCountsTheBatchesOfAnEvaluation() throws IOException {
        Launched worker = yard.launch("worker");
        Path validation = yard.file("many.csv");
        Files.writeString(
                validation,
                "sentence1,sentence2,label\n"
                        + IntStream.range(0, 20_000)
                                .mapToObj(row -> "the cat sat " + row + ",the dog ran," + row % 5 + "\n")
                                .collect(Collectors.joining()));
        int id = yard.submit(
                yard.sweepFile("counted", "epochs: 9000, eval_steps: 1", ""),
                Map.of("train", yard.file("train.csv"), "validation", validation, "test", yard.file("test.csv")));
        await().atMost(Installation.PATIENCE)
                .untilAsserted(() -> yard.api()
                        .get("sweeps/" + id + "/progress")
                        .then()
                        .body("running[0].activity", matchesPattern("\\w+; evaluating \\d+/\\d+")));
        yard.api().post("sweeps/" + id + "/cancel");
        yard.summary(id);
        yard.end(worker);
    }

    @Test
    void onlyBusyWorkersShareTheCores() throws IOException {
        List<Launched> workers = List.of(yard.launch("worker"), yard.launch("worker"));
        yard.awaitValue("select count(*) from workers where alive", "2");
        int alone = yard.submit(yard.sweepFile("alone", "epochs: 9000, seed: 13", ""));
        yard.awaitValue("select count(*) from stages where step > 0 and sweep_id = " + alone, "1");
        yard.summary(yard.submit(yard.sweepFile("beside", "max_steps: 2, seed: 14", "")));
        yard.api().post("sweeps/" + alone + "/cancel");
        yard.summary(alone);
        workers.forEach(yard::end);

        assertThat(workers.get(0).output() + workers.get(1).output())
                .containsPattern("Sweep " + alone + ", .*busy workers there: 1")
                .containsPattern("Sweep " + (alone + 1) + ", .*busy workers there: 2");
    }

    private static void sendJunkOnKafka() throws IOException {
        Map<String, Object> broker = Map.of(
                "bootstrap.servers",
                yard.serverFile()
                        .get("connections")
                        .get("kafka.bootstrap.servers")
                        .asText());
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(broker, new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>("sweepyard.events", new byte[] {-1, 0, -2}));
            producer.send(new ProducerRecord<>("sweepyard.events", null));
        }
    }
}
