package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sweepyard.data.Seeds;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills, stops and freezes every kind of process at seeded random moments. All trials train alike, so each must end with
 * the curves and predictions of one that nothing disturbed. -Dfaults=220 is the long form.
 */
class FaultIT {
    private static final List<String> FAULTS = List.of(
            "worker KILL",
            "worker TERM",
            "worker freeze",
            "coordinator KILL",
            "coordinator freeze",
            "reducer KILL",
            "reducer freeze",
            "kafka KILL",
            "postgres KILL",
            "postgres TERM");
    private static final String RECIPE =
            "dropout: 0.1, lr: 0.003, stages: {value: [{epochs: 16}, {loss: plcc, epochs: 6}]}, patience: {min: %d, max: %d}";

    @TempDir
    Path folder;

    private final Random random = new Random(Long.getLong("seed", 1));
    private int sweeps;

    @Test
    void everyTrialEndsOnceWithWhatAnUndisturbedOneGives() throws IOException, SQLException {
        Map<String, String> settings = Map.of(
                "SWEEPYARD_SAVE_INTERVAL", "200ms", "OMP_NUM_THREADS", "1", "JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        try (Installation yard = new Installation(folder, settings);
                Cluster cluster = new Cluster(
                        yard, List.of("coordinator", "coordinator", "reducer", "reducer", "worker", "worker"))) {
            submit(yard, cluster);
            awaitCalm(cluster);
            killAfterASavepoint(yard, cluster);
            int count = Integer.getInteger("faults", FAULTS.size());
            for (String fault : Stream.generate(() -> Seeds.shuffled(FAULTS, random))
                    .flatMap(List::stream)
                    .limit(count)
                    .toList()) {
                if (cluster.column("select 1 from sweeps where state = 'running'")
                                .size()
                        < 2) {
                    submit(yard, cluster);
                }
                strike(yard, cluster, fault.substring(0, fault.indexOf(' ')), fault.substring(fault.indexOf(' ') + 1));
                cluster.restartTheEnded();
            }
            awaitCalm(cluster);
            System.out.println("FaultIT: " + count + " faults, " + sweeps + " sweeps, attempts "
                    + cluster.column("select state || ' ' || count(*) from attempts group by state order by 1")
                    + ", stages taken up from a savepoint "
                    + cluster.column("select count(*) from run_log where message like '%carries on%'"));
            check(cluster);
        }
    }

    private void check(Cluster cluster) throws SQLException {
        String trials = String.valueOf(2 * sweeps);
        assertThat(cluster.column("select error from attempts where error is not null"))
                .isEmpty();
        assertThat(cluster.column("select s.state from sweeps s join ensembles using (sweep_id)"))
                .hasSize(sweeps)
                .containsOnly("finished");
        assertThat(cluster.column("select count(*) from leaderboard where state = 'finished'"))
                .containsExactly(trials);
        assertThat(cluster.column("select count(*) filter (where state = 'finished') from attempts group by run_id"))
                .hasSize(2 * sweeps)
                .containsOnly("1");
        assertThat(cluster.column("select count(*) from attempts where state in ('offered', 'running')"))
                .containsExactly("0");
        assertThat(cluster.column(
                        "select count(*) || ' ' || count(distinct value) from curves group by stage, metric, step"))
                .isNotEmpty()
                .containsOnly(trials + " 1");
        assertThat(
                        cluster.column(
                                "select count(*) || ' ' || count(distinct prediction) from predictions group by split, position"))
                .hasSize(80)
                .containsOnly(trials + " 1");
        assertThat(cluster.column("select 1 from run_log where message like '%carries on%'"))
                .as("runs that a fault hit")
                .isNotEmpty();
        await().atMost(Installation.PATIENCE)
                .untilAsserted(() -> assertThat(
                                folder.resolve("home/artifacts").toFile().list())
                        .containsExactlyInAnyOrderElementsOf(
                                cluster.column("select distinct checkpoint from stages where checkpoint is not null")));
    }

    private void strike(Installation yard, Cluster cluster, String kind, String action) throws IOException {
        Duration pause = Duration.ofMillis(random.nextInt(1500));
        // Both shorter and longer than the lease of five seconds.
        Duration away = Duration.ofMillis(500 + random.nextInt(7500));
        if (kind.equals("postgres")) {
            Uninterruptibles.sleepUninterruptibly(pause);
            cluster.restartPostgres(action.equals("KILL"), away);
            return;
        }
        Cluster.Member victim =
                cluster.members(kind).get(random.nextInt(cluster.members(kind).size()));
        cluster.awaitUp(victim);
        if (kind.equals("worker")) {
            awaitWhileBusy(yard, cluster, () -> trains(cluster, victim, "stage = 1 and step between 1 and 150"));
        }
        Uninterruptibles.sleepUninterruptibly(pause);
        if (action.equals("freeze")) {
            victim.freeze(away);
        } else {
            victim.signal(action);
        }
    }

    /** A stage here lasts only a few save intervals, so every random fault may come before a first savepoint. This one cannot. */
    private void killAfterASavepoint(Installation yard, Cluster cluster) throws IOException {
        Cluster.Member worker = cluster.members("worker").get(0);
        String saved = "savepoint_step > 0 and step < steps - 20";
        awaitWhileBusy(yard, cluster, () -> {
            if (!trains(cluster, worker, saved)) {
                return false;
            }
            // Held still for a second look, as it may have ended the stage since the first.
            worker.signal("STOP");
            boolean caught = trains(cluster, worker, saved);
            worker.signal(caught ? "KILL" : "CONT");
            return caught;
        });
    }

    private static boolean trains(Cluster cluster, Cluster.Member worker, String stage)
            throws IOException, SQLException {
        return cluster.column("select worker_id from workers join stages using (run_id) where " + stage).stream()
                .anyMatch(worker.output()::contains);
    }

    private void awaitWhileBusy(Installation yard, Cluster cluster, Callable<Boolean> condition) {
        await().atMost(Installation.PATIENCE)
                .pollInterval(Duration.ofMillis(30))
                .pollInSameThread()
                .until(() -> {
                    cluster.restartTheEnded();
                    if (cluster.column("select 1 from sweeps where state = 'running'")
                            .isEmpty()) {
                        submit(yard, cluster);
                    }
                    return condition.call();
                });
    }

    /** A client would send it again too if the answer were lost. */
    private void submit(Installation yard, Cluster cluster) throws IOException {
        sweeps++;
        Path file = yard.sweepFile("faults", RECIPE.formatted(100 * sweeps, 100 * sweeps + 1), "");
        await().atMost(Installation.PATIENCE)
                .ignoreExceptions()
                .pollInSameThread()
                .until(() -> yard.withData(cluster.api(), file)
                                        .header("Idempotency-Key", sweeps)
                                        .post("sweeps")
                                        .statusCode()
                                / 100
                        == 2);
    }

    private static void awaitCalm(Cluster cluster) {
        await().atMost(Installation.PATIENCE.multipliedBy(2))
                .pollInterval(Duration.ofMillis(500))
                .pollInSameThread()
                .until(() -> {
                    cluster.restartTheEnded();
                    return cluster.column("select 1 from sweeps where ended_at is null")
                            .isEmpty();
                });
    }
}
