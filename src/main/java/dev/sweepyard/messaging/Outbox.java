package dev.sweepyard.messaging;

import dev.sweepyard.data.Json;
import dev.sweepyard.store.Lease;
import dev.sweepyard.store.Sql;
import dev.sweepyard.store.Workers;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.MutinyEmitter;
import io.smallrye.reactive.messaging.kafka.api.OutgoingKafkaRecordMetadata;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Message;

/** Messages are written in the transaction of the change that they tell of, and sent to Kafka once that commits. */
@ApplicationScoped
public class Outbox {
    private static final int BATCH = 100;
    private static final Duration SEND_TIMEOUT = Duration.ofSeconds(10);

    /** Fired within a transaction that wrote a message. */
    record Written() {}

    private record Entry(String topic, int partition, String key, String payload) {}

    private final Sql sql;
    private final MutinyEmitter<String> kafka;
    private final jakarta.enterprise.event.Event<Written> written;
    private final Loop relay = new Loop("outbox relay", Duration.ofSeconds(2), this::relay);

    Outbox(Sql sql, @Channel("outbox") MutinyEmitter<String> kafka, jakarta.enterprise.event.Event<Written> written) {
        this.sql = sql;
        this.kafka = kafka;
        this.written = written;
    }

    @Transactional(Transactional.TxType.MANDATORY)
    public void announce(Event event) {
        write(new Entry(Topics.EVENTS, 0, "", event.name()));
    }

    @Transactional(Transactional.TxType.MANDATORY)
    public void sendJob(Workers.Free worker, Lease lease) {
        write(new Entry(Topics.JOBS, worker.partition(), worker.id(), Json.write(lease)));
    }

    @Transactional(Transactional.TxType.MANDATORY)
    public void sendErrand(Workers.Free worker, long errand) {
        write(new Entry(Topics.JOBS, worker.partition(), worker.id(), Json.write(Map.of("errand", errand))));
    }

    void start(@Observes StartupEvent event) {
        relay.start();
    }

    void stop(@Observes ShutdownEvent event) {
        relay.stop();
    }

    void onCommit(@Observes(during = TransactionPhase.AFTER_SUCCESS) Written event) {
        relay.wake();
    }

    private void write(Entry entry) {
        sql.update(
                "insert into outbox (topic, partition, key, payload) values (?, ?, ?, ?)",
                entry.topic(),
                entry.partition(),
                entry.key(),
                entry.payload());
        written.fire(new Written());
    }

    /** The rows go only if Kafka has acknowledged them all, so a message may be sent twice but is never dropped. */
    private void relay() {
        QuarkusTransaction.requiringNew().run(() -> {
            List<Entry> entries = sql.list(
                    Entry.class,
                    "delete from outbox where id in (select id from outbox order by id limit ? for update skip locked) returning *",
                    BATCH);
            if (!entries.isEmpty()) {
                // Suspended, or Mutiny would carry the transaction over to the producer's threads.
                QuarkusTransaction.suspendingExisting()
                        .run(() -> Uni.join()
                                .all(entries.stream().map(this::send).toList())
                                .andFailFast()
                                .await()
                                .atMost(SEND_TIMEOUT));
            }
            if (entries.size() == BATCH) {
                relay.wake();
            }
        });
    }

    private Uni<Void> send(Entry entry) {
        return kafka.sendMessage(Message.of(entry.payload())
                .addMetadata(OutgoingKafkaRecordMetadata.<String>builder()
                        .withTopic(entry.topic())
                        .withPartition(entry.partition())
                        .withKey(entry.key())
                        .build()));
    }
}
