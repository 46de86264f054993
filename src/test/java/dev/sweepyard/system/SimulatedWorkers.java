package dev.sweepyard.system;

import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Topics;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Workers that train in no time. They hear of jobs on Kafka, beat every second, and commit each step as real ones do. */
final class SimulatedWorkers implements AutoCloseable {
    private static final int THREADS = 4;
    private static final String RUN = "(select run_id from attempt where worker_id = '%1$s' and active)";
    private static final String STAGE = "(select stage_id from run_stage where run_id = " + RUN + ")";
    private static final List<String> TRANSACTIONS = List.of(
            "update attempt set state = 'running', started_at = now(), lease_until = now() + '30s' where worker_id = '%1$s' and active and state = 'offered'",
            "with made as (insert into stage (key, attempt_id) select key, a.id from attempt a join run_stage using (run_id) where worker_id = '%1$s' and active returning id)"
                    + " update run_stage set stage_id = (select id from made) where run_id = " + RUN,
            "update stage set checkpoint = 'none' || id, reusable = true where id = " + STAGE
                    + "; insert into prediction select " + STAGE
                    + ", 'validation', position, array[random()] from generate_series(0, 9) position",
            "update run set state = 'finished', best_stage = 1, metrics = jsonb_build_object('val_pearson', random()) where id = "
                    + RUN
                    + "; update attempt set state = 'finished', ended_at = now() where worker_id = '%1$s' and active");

    private final Cluster cluster;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(THREADS + 1);
    private final ThreadLocal<Connection> connections = new ThreadLocal<>();
    private final KafkaProducer<String, String> events;
    private volatile boolean closed;

    SimulatedWorkers(Cluster cluster, int count) {
        this.cluster = cluster;
        Map<String, Object> broker = Map.of("bootstrap.servers", cluster.broker());
        events = new KafkaProducer<>(broker, new StringSerializer(), new StringSerializer());
        KafkaConsumer<String, String> jobs =
                new KafkaConsumer<>(broker, new StringDeserializer(), new StringDeserializer());
        jobs.assign(IntStream.range(0, Topics.JOB_PARTITIONS)
                .mapToObj(partition -> new TopicPartition("sweepyard.jobs", partition))
                .toList());
        jobs.assignment().forEach(jobs::position);
        threads.execute(() -> {
            try (jobs) {
                while (!closed) {
                    jobs.poll(Duration.ofMillis(200)).forEach(job -> threads.execute(() -> work(job.key())));
                }
            }
        });
        for (int worker = 0; worker < count; worker++) {
            String advertise = """
                    insert into worker (id, host, device, precision, partition, memory, alive_until) values ('w%d', 'simulated', 'none', 'fp32', %d, 1e12, now() + '15s')
                    on conflict (id) do update set alive_until = excluded.alive_until""".formatted(worker, worker % Topics.JOB_PARTITIONS);
            threads.scheduleAtFixedRate(() -> commit(advertise), 1000L * worker / count, 1000, TimeUnit.MILLISECONDS);
        }
    }

    private void work(String worker) {
        if (commit(TRANSACTIONS.get(0).formatted(worker)) > 0) {
            TRANSACTIONS.stream().skip(1).forEach(statements -> commit(statements.formatted(worker)));
            Stream.of(Event.STAGE_FINISHED, Event.ATTEMPT_ENDED)
                    .forEach(event -> events.send(new ProducerRecord<>("sweepyard.events", event.name())));
        }
    }

    private int commit(String statements) {
        try {
            if (connections.get() == null) {
                connections.set(cluster.connect());
            }
            try (Statement statement = connections.get().createStatement()) {
                statement.execute(statements);
                return statement.getUpdateCount();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        closed = true;
        threads.shutdown();
        events.close();
    }
}
