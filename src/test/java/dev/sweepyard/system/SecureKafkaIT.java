package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import dev.sweepyard.embedded.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka over SASL and TLS, with nothing but the variables of docs/deployment.md. */
class SecureKafkaIT {
    private static OperatorServices services;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        services = new OperatorServices(folder);
        services.start();
    }

    @AfterAll
    static void stop() throws IOException {
        services.close();
    }

    @Test
    void serverAndWorkerSendThroughTheSecureListener(@TempDir Path folder) throws IOException {
        try (Installation yard = new Installation(folder, variables())) {
            yard.serve(1);
            int sweep = yard.submit(yard.sweepFile("secure", "max_steps: 3", ""));
            assertThat(yard.summary(sweep).trials())
                    .singleElement()
                    .matches(trial -> trial.state().equals("finished"));
            // The roles also poll the database, so a finished sweep alone does not show that Kafka took a message.
            await().atMost(Installation.PATIENCE)
                    .untilAsserted(() -> assertThat(messages("sweepyard.jobs")).isNotEmpty());
        }
    }

    @Test
    void wrongPasswordEndsTheStartWithTheReason(@TempDir Path folder) throws IOException {
        Map<String, String> variables = variables();
        variables.compute("KAFKA_SASL_JAAS_CONFIG", (name, login) -> login.replace(services.password(), "wrong"));
        try (Installation yard = new Installation(folder, variables)) {
            assertThat(yard.launch("serve", "--workers=0").expect(1))
                    .contains("could not start: Authentication failed");
        }
    }

    private static Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>(services.kafkaCredentials());
        variables.putAll(Map.of(
                "KAFKA_BOOTSTRAP_SERVERS",
                services.secureKafka(),
                "KAFKA_SECURITY_PROTOCOL",
                "SASL_SSL",
                "KAFKA_SASL_MECHANISM",
                "SCRAM-SHA-512",
                "QUARKUS_DATASOURCE_JDBC_URL",
                "jdbc:postgresql://%s:%d/%s"
                        .formatted(Ports.LOOPBACK, services.postgresPort(), OperatorServices.DATABASE),
                "QUARKUS_DATASOURCE_USERNAME",
                OperatorServices.OWNER,
                "QUARKUS_DATASOURCE_PASSWORD",
                services.password()));
        return variables;
    }

    private static List<ConsumerRecord<String, String>> messages(String topic) {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", services.plainKafka(), "enable.metrics.push", false),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList());
            consumer.seekToBeginning(consumer.assignment());
            return Lists.newArrayList(consumer.poll(Duration.ofSeconds(2)));
        }
    }
}
