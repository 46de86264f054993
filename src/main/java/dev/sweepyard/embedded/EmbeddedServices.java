package dev.sweepyard.embedded;

import com.google.common.io.Closer;
import dev.sweepyard.config.Environment;
import dev.sweepyard.config.Home;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/** Starts whichever of PostgreSQL and Kafka is not configured. Everything above sees only their addresses. */
public final class EmbeddedServices implements AutoCloseable {
    public static final String DATABASE = "quarkus.datasource.jdbc.url";
    public static final String KAFKA = "kafka.bootstrap.servers";

    /** Another process runs this home's servers. */
    public static final class HomeInUseException extends IOException {
        private static final long serialVersionUID = 1;

        HomeInUseException(Home home) {
            super("Another Sweepyard server is using " + home.path()
                    + ". Use that one, or set SWEEPYARD_HOME to another folder.");
        }
    }

    private final Closer closer = Closer.create();
    private final Map<String, String> properties = new HashMap<>();

    /** Call {@link #close} even if this throws. */
    public void start(Home home) throws IOException {
        boolean ownDatabase = !Environment.configures(DATABASE);
        boolean ownKafka = !Environment.configures(KAFKA);
        if (ownDatabase || ownKafka) {
            FileChannel lock = closer.register(FileChannel.open(
                    home.folder("").resolve("server.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
            if (lock.tryLock() == null) {
                throw new HomeInUseException(home);
            }
        }
        if (ownDatabase) {
            properties.putAll(closer.register(Bundle.find("embedded PostgreSQL", "Set QUARKUS_DATASOURCE_JDBC_URL")
                            .postgres(home))
                    .properties());
        }
        if (ownKafka) {
            properties.putAll(closer.register(Bundle.find("embedded Kafka", "Set KAFKA_BOOTSTRAP_SERVERS")
                            .kafka(home))
                    .properties());
        }
    }

    /** The Quarkus properties that connect to the servers that were started. */
    public Map<String, String> properties() {
        return Map.copyOf(properties);
    }

    @Override
    public void close() throws IOException {
        closer.close();
    }
}
