package dev.sweepyard.messaging;

import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Hands Kafka's messages to the roles of this process, whose observers only wake a thread and return. */
@ApplicationScoped
public class Inbox {
    /** A job has been offered to this worker. */
    public record JobNotice(String worker) {}

    private final jakarta.enterprise.event.Event<Object> observers;
    private final KafkaClientService clients;

    Inbox(jakarta.enterprise.event.Event<Object> observers, KafkaClientService clients) {
        this.observers = observers;
        this.clients = clients;
    }

    /** Whether the jobs consumer has found the end of its partition, so that it will miss no later message. */
    public boolean jobsPositioned() {
        return !clients.getConsumer("jobs")
                .getPositions()
                .await()
                .atMost(Duration.ofMinutes(1))
                .isEmpty();
    }

    @Incoming("jobs")
    void onJob(ConsumerRecord<String, String> message) {
        observers.fire(new JobNotice(String.valueOf(message.key())));
    }

    @Incoming("events")
    void onEvent(ConsumerRecord<String, String> message) {
        Arrays.stream(Event.values())
                .filter(event -> event.name().equals(message.value()))
                .forEach(observers::fire);
    }
}
