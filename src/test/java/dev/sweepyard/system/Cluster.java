package dev.sweepyard.system;

import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sweepyard.Fixtures;
import dev.sweepyard.config.Home;
import dev.sweepyard.embedded.EmbeddedPostgres;
import dev.sweepyard.embedded.Ports;
import dev.sweepyard.system.Installation.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Every role, Kafka and PostgreSQL as processes of their own. Like Kubernetes, it restarts those that end. */
final class Cluster implements AutoCloseable {
    private static final String TOKEN = Home.newSecret();

    /** One process, through all its lives. */
    final class Member {
        private final String kind;
        private final int port;
        private Launched launched;
        private volatile boolean frozen;
        private boolean leaving;

        Member(String kind) throws IOException {
            this.kind = kind;
            this.port = Ports.choose(services, kind + members.size(), 0);
            start();
        }

        String kind() {
            return kind;
        }

        String output() throws IOException {
            return launched.output();
        }

        boolean isUp() throws IOException {
            String sign = switch (kind) {
                case "kafka" -> "broker at";
                case "worker" -> "trains on";
                default -> "Sweepyard is running";
            };
            return !frozen
                    && !leaving
                    && launched.process().isAlive()
                    && launched.output().contains(sign);
        }

        void signal(String name) throws IOException {
            leaving |= name.equals("TERM");
            Installation.signal(name, launched.process().pid());
            if (name.equals("KILL")) {
                launched.process().onExit().join();
            }
        }

        void freeze(Duration time) throws IOException {
            frozen = true;
            signal("STOP");
            thaws.schedule(
                    () -> {
                        signal("CONT");
                        frozen = false;
                        return true;
                    },
                    time.toMillis(),
                    TimeUnit.MILLISECONDS);
        }

        private void start() throws IOException {
            leaving = false;
            Map<String, String> own = new HashMap<>(variables);
            own.put("SWEEPYARD_PORT", String.valueOf(port));
            launched = switch (kind) {
                case "kafka" ->
                    yard.launchCommand(
                            own,
                            List.of(
                                    Path.of(System.getProperty("java.home"), "bin", "java")
                                            .toString(),
                                    "-XX:TieredStopAtLevel=1",
                                    "-XX:+UseSerialGC",
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    KafkaProcess.class.getName(),
                                    services.path().toString()));
                case "worker" -> yard.launch(own, "worker");
                default -> yard.launch(own, "serve", "--roles=" + kind);
            };
        }
    }

    private final Installation yard;
    private final Home services;
    private final Map<String, String> variables = new HashMap<>();
    private final List<Member> members = new ArrayList<>();
    private final ScheduledExecutorService thaws = Executors.newSingleThreadScheduledExecutor();
    private EmbeddedPostgres postgres;

    Cluster(Installation yard, List<String> roles) throws IOException {
        this.yard = yard;
        this.services = new Home(yard.file("services"));
        this.postgres = new EmbeddedPostgres(services);
        postgres.properties()
                .forEach((name, value) ->
                        variables.put(name.toUpperCase(Locale.ROOT).replace('.', '_'), value));
        members.add(new Member("kafka"));
        awaitUp(members.get(0));
        variables.put(
                "KAFKA_BOOTSTRAP_SERVERS",
                Ports.LOOPBACK + ":" + services.read("kafka.port").orElseThrow());
        variables.putAll(Map.of("SWEEPYARD_TOKEN", TOKEN, "SWEEPYARD_MODEL_ROOT", Fixtures.ROOT.toString()));
        for (String role : roles) {
            members.add(new Member(role));
        }
        members.forEach(this::awaitUp);
    }

    List<Member> members(String kind) {
        return members.stream().filter(member -> member.kind.equals(kind)).toList();
    }

    void awaitUp(Member member) {
        await().atMost(Installation.PATIENCE).pollInSameThread().until(() -> {
            restartTheEnded();
            return member.isUp();
        });
    }

    void restartTheEnded() throws IOException {
        for (Member member : members) {
            if (!member.launched.process().isAlive()) {
                member.start();
            }
        }
    }

    /** Killed, it recovers from its log. */
    void restartPostgres(boolean kill, Duration away) throws IOException {
        if (kill) {
            Installation.kill(ProcessHandle.of(Long.parseLong(services.read("postgres/postmaster.pid")
                            .orElseThrow()
                            .lines()
                            .findFirst()
                            .orElseThrow()))
                    .orElseThrow());
            // In a container nothing may reap it, and PostgreSQL would take the zombie for a live server.
            Files.delete(services.path().resolve("postgres/postmaster.pid"));
        } else {
            postgres.close();
        }
        Uninterruptibles.sleepUninterruptibly(away);
        postgres = new EmbeddedPostgres(services);
    }

    /** A request to a coordinator that is up. */
    io.restassured.specification.RequestSpecification api() {
        Member coordinator = members("coordinator").get(0);
        awaitUp(coordinator);
        return io.restassured.RestAssured.given()
                .baseUri("http://" + Ports.LOOPBACK)
                .port(coordinator.port)
                .basePath("/api/v1")
                .header("Authorization", "Bearer " + TOKEN);
    }

    /** The first column of a query's rows, straight from the database. */
    List<String> column(String query) throws SQLException {
        try (Connection connection = connect();
                ResultSet rows = connection.createStatement().executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(
                variables.get("QUARKUS_DATASOURCE_JDBC_URL") + "?currentSchema=results,sweepyard",
                variables.get("QUARKUS_DATASOURCE_USERNAME"),
                variables.get("QUARKUS_DATASOURCE_PASSWORD"));
    }

    String broker() {
        return variables.get("KAFKA_BOOTSTRAP_SERVERS");
    }

    @Override
    public void close() throws IOException {
        thaws.shutdownNow();
        members.forEach(member -> Installation.kill(member.launched.process().toHandle()));
        postgres.close();
    }
}
