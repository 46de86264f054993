package dev.sweepyard.messaging;

import com.google.common.collect.Maps;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TopicExistsException;

/** The two topics, made before any channel connects. */
@ApplicationScoped
public class Topics {
    public static final int JOB_PARTITIONS = 16;
    static final String JOBS = "sweepyard.jobs";
    static final String EVENTS = "sweepyard.events";

    private static final int BEFORE_THE_CHANNELS = 10;

    void create(
            @Observes @Priority(BEFORE_THE_CHANNELS) StartupEvent event,
            @Identifier("default-kafka-broker") Map<String, Object> kafka)
            throws InterruptedException {
        try (Admin admin = Admin.create(Maps.filterKeys(kafka, AdminClientConfig.configNames()::contains))) {
            for (KafkaFuture<Void> created : admin.createTopics(List.of(topic(JOBS, JOB_PARTITIONS), topic(EVENTS, 1)))
                    .values()
                    .values()) {
                try {
                    created.get();
                } catch (ExecutionException e) {
                    if (!(e.getCause() instanceof TopicExistsException)) {
                        throw new IllegalStateException(
                                "Kafka at " + kafka.get("bootstrap.servers") + " did not create Sweepyard's topics: "
                                        + e.getCause(),
                                e);
                    }
                }
            }
        }
    }

    /** Nothing reads an old message, so they are kept for an hour. */
    private static NewTopic topic(String name, int partitions) {
        return new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(Map.of("retention.ms", "3600000"));
    }
}
