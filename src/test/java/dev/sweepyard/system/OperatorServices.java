package dev.sweepyard.system;

import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import dev.sweepyard.config.Home;
import dev.sweepyard.embedded.EmbeddedKafka;
import dev.sweepyard.embedded.EmbeddedPostgres;
import dev.sweepyard.embedded.EmbeddedServices;
import dev.sweepyard.embedded.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * PostgreSQL and Kafka as an operator would provide them, on loopback: a database whose owner is no superuser, and a
 * broker with a second listener that demands TLS and SCRAM.
 */
final class OperatorServices implements Closeable {
    static final String DATABASE = "sweepyard";
    static final String OWNER = "database_owner";

    private static final String KAFKA_USER = "sweepyard";
    private static final String SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule required";

    private final Closer closer = Closer.create();
    private final String password = Home.newSecret();
    private final Home home;
    private URI postgres;
    private String plainKafka;
    private String secureKafka;
    private String certificate;

    OperatorServices(Path folder) {
        home = new Home(folder);
    }

    /** Call {@link #close} even if this throws. */
    void start() throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE); // the broker runs in this process
        startPostgres();
        startKafka();
    }

    /** The database owner's, and the Kafka user's. */
    String password() {
        return password;
    }

    int postgresPort() {
        return postgres.getPort();
    }

    String plainKafka() {
        return plainKafka;
    }

    String secureKafka() {
        return secureKafka;
    }

    /** The variables that belong in a secret: the login, and the certificate to trust. */
    Map<String, String> kafkaCredentials() {
        return Map.of(
                "KAFKA_SASL_JAAS_CONFIG",
                "%s username=\"%s\" password=\"%s\";".formatted(SCRAM, KAFKA_USER, password),
                "KAFKA_SSL_TRUSTSTORE_TYPE",
                "PEM",
                "KAFKA_SSL_TRUSTSTORE_CERTIFICATES",
                certificate);
    }

    List<ConsumerRecord<String, String>> messages(String topic) {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", plainKafka, "enable.metrics.push", false),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList());
            consumer.seekToBeginning(consumer.assignment());
            return Lists.newArrayList(consumer.poll(Duration.ofSeconds(2)));
        }
    }

    @Override
    public void close() throws IOException {
        closer.close();
    }

    private void startPostgres() throws IOException, SQLException {
        Map<String, String> login = closer.register(new EmbeddedPostgres(home)).properties();
        String url = login.get(EmbeddedServices.DATABASE);
        postgres = URI.create(url.substring("jdbc:".length()));
        try (Connection connection = DriverManager.getConnection(
                        url, login.get("quarkus.datasource.username"), login.get("quarkus.datasource.password"));
                Statement statement = connection.createStatement()) {
            statement.execute("create role %s login createrole password '%s'".formatted(OWNER, password));
            statement.execute("create database %s owner %s".formatted(DATABASE, OWNER));
        }
    }

    private void startKafka() throws IOException, InterruptedException, ExecutionException {
        Path keys = home.path().resolve("broker.p12");
        keytool(keys, "-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:" + Ports.LOOPBACK);
        certificate = keytool(keys, "-exportcert", "-rfc").replaceAll("\\s+", " "); // one line, as in an env file
        secureKafka = Ports.LOOPBACK + ":" + Ports.choose(home, "kafka-secure", 0);
        plainKafka = closer.register(new EmbeddedKafka(home, broker -> {
                    for (String listeners : List.of("listeners", "advertised.listeners")) {
                        broker.put(listeners, broker.get(listeners) + ",SASL_SSL://" + secureKafka);
                    }
                    broker.putAll(Map.of(
                            "listener.security.protocol.map",
                            "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
                            "sasl.enabled.mechanisms",
                            "SCRAM-SHA-512",
                            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
                            SCRAM + ";",
                            "ssl.keystore.type",
                            "PKCS12",
                            "ssl.keystore.location",
                            keys.toString(),
                            "ssl.keystore.password",
                            password));
                }))
                .properties()
                .get(EmbeddedServices.KAFKA);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", plainKafka, "enable.metrics.push", false))) {
            admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                            KAFKA_USER, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), password)))
                    .all()
                    .get();
        }
    }

    private String keytool(Path keys, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Programs.ofJdk("keytool"), "-keystore", keys.toString(), "-storepass", password));
        command.addAll(List.of(arguments));
        return Programs.output(command);
    }
}
