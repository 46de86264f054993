package dev.sweepyard.embedded;

import dev.sweepyard.config.Home;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** A real, single-node Kafka broker in this process, on loopback only, with its log in SWEEPYARD_HOME. */
public final class EmbeddedKafka implements EmbeddedServer {
    private final KafkaRaftServer server;
    private final String address;

    /** The caller holds the home's lock. */
    public EmbeddedKafka(Home home) throws IOException {
        this(home, settings -> {});
    }

    /** With changes to the broker's settings, such as another listener. */
    public EmbeddedKafka(Home home, Consumer<Properties> changes) throws IOException {
        address = Ports.LOOPBACK + ":" + Ports.choose(home, "kafka", 0);
        String controller = Ports.LOOPBACK + ":" + Ports.choose(home, "kafka-controller", 0);
        Path data = home.folder("kafka");
        Properties properties = new Properties();
        properties.putAll(Map.ofEntries(
                Map.entry("process.roles", "broker,controller"),
                Map.entry("node.id", "1"),
                Map.entry("controller.quorum.voters", "1@" + controller),
                Map.entry("controller.listener.names", "CONTROLLER"),
                Map.entry("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller),
                Map.entry("advertised.listeners", "PLAINTEXT://" + address),
                Map.entry("log.dirs", data.toString()),
                Map.entry("log.flush.interval.messages", "1"),
                Map.entry("log.index.size.max.bytes", "65536"),
                Map.entry("log.cleaner.dedupe.buffer.size", "2097152"),
                Map.entry("auto.create.topics.enable", "false"),
                Map.entry("offsets.topic.replication.factor", "1"),
                Map.entry("num.network.threads", "1"),
                Map.entry("num.io.threads", "2"),
                // After a kill, the broker waits this long for its own earlier session to lapse.
                Map.entry("broker.session.timeout.ms", "4000"),
                Map.entry("broker.heartbeat.interval.ms", "500")));
        changes.accept(properties);
        if (Files.notExists(data.resolve("meta.properties"))) {
            format(home, properties);
        }
        server = new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
        server.startup();
    }

    @Override
    public Map<String, String> properties() {
        return Map.of("kafka.bootstrap.servers", address);
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private static void format(Home home, Properties properties) throws IOException {
        Path file = home.path().resolve("kafka.properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            properties.store(out, null);
        }
        String[] arguments = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", file.toString()};
        if (StorageTool.execute(arguments, new PrintStream(OutputStream.nullOutputStream())) != 0) {
            throw new IOException("Kafka could not format " + properties.get("log.dirs"));
        }
        Files.delete(file);
    }
}
