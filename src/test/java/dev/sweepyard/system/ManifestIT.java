package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.MoreCollectors;
import dev.sweepyard.Fixtures;
import dev.sweepyard.S3Server;
import dev.sweepyard.embedded.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each overlay's roles, started as their manifests say, take a sweep from no workers to its ensemble. */
@Tag("outside-tools")
class ManifestIT {
    private static final int TRIALS = 3;

    @TempDir
    Path folder;

    private OperatorServices services;
    private Map<String, String> secret;

    @BeforeEach
    void start() throws Exception {
        services = new OperatorServices(folder.resolve("services"));
        services.start();
        secret = Splitter.on('\n')
                .omitEmptyStrings()
                .withKeyValueSeparator('=')
                .split(Programs.output(
                        List.of("env", "QUARKUS_DATASOURCE_PASSWORD=" + services.password(), "docker/new-secrets")));
    }

    @AfterEach
    void stop() throws IOException {
        services.close();
    }

    @Test
    void cpuTrial() throws Exception {
        Overlay overlay = Overlay.render(folder, "cpu-trial", "autoscaling");
        runSweep(overlay, addresses(services.plainKafka()), Map.of("sweepyard", secret));
    }

    /** On S3 and on Kafka over SASL and TLS, with the native build's jar and a worker without a card. */
    @Test
    void gpuProduction() throws Exception {
        try (S3Server s3 = new S3Server(folder.resolve("s3"))) {
            Map<String, String> addresses = addresses(services.secureKafka());
            addresses.put("SWEEPYARD_ARTIFACTS", S3Server.LOCATION);
            Map<String, String> credentials = new HashMap<>(services.kafkaCredentials());
            credentials.putAll(Maps.filterKeys(s3.variables(), name -> name.matches(".*(ACCESS_KEY|ENDPOINT).*")));
            Map<String, Map<String, String>> secrets = Map.of("sweepyard", secret, "sweepyard-services", credentials);
            Overlay overlay = Overlay.render(folder, "gpu-production", "native");
            runSweep(overlay, addresses, secrets);
            assertThat(s3.keys()).isNotEmpty();

            credentials.compute("KAFKA_SASL_JAAS_CONFIG", (name, login) -> login.replace(services.password(), "wrong"));
            try (LocalNode node = new LocalNode(folder.resolve("wrong"), overlay, addresses, secrets)) {
                assertThat(node.start("reducer").launched().expect(1))
                        .contains("could not start: Authentication failed");
            }
        }
    }

    private Map<String, String> addresses(String kafka) {
        return new HashMap<>(Map.of(
                "DATABASE_HOST",
                Ports.LOOPBACK,
                "DATABASE_PORT",
                String.valueOf(services.postgresPort()),
                "DATABASE_SSLMODE",
                "disable",
                "QUARKUS_DATASOURCE_USERNAME",
                OperatorServices.OWNER,
                "KAFKA_BOOTSTRAP_SERVERS",
                kafka));
    }

    private void runSweep(Overlay overlay, Map<String, String> addresses, Map<String, Map<String, String>> secrets)
            throws Exception {
        try (LocalNode node = new LocalNode(folder.resolve("node"), overlay, addresses, secrets)) {
            // Together on an empty database, as after the first apply.
            Pod coordinator = node.start("coordinator");
            Pod reducer = node.start("reducer");
            coordinator.awaitProbes();
            reducer.awaitProbes();
            assertThat(podsWanted(overlay, node)).isZero();

            Installation client = new Installation(Files.createDirectory(folder.resolve("client")), Map.of());
            String port = overlay.get("Service", "sweepyard")
                    .at("/spec/ports/0/targetPort")
                    .asText();
            client.withData(coordinator.request(port), sweepFile(client, node))
                    .header("Authorization", "Bearer " + secret.get("SWEEPYARD_TOKEN"))
                    .post("/api/v1/sweeps")
                    .then()
                    .log()
                    .ifValidationFails()
                    .statusCode(201);
            await().atMost(Installation.PATIENCE)
                    .untilAsserted(() -> assertThat(podsWanted(overlay, node)).isEqualTo(TRIALS));

            Pod worker = node.start(scaler(overlay).at("/scaleTargetRef/name").asText());
            worker.awaitProbes();
            await().atMost(Installation.PATIENCE)
                    .until(() -> asScaler(overlay, node, "select count(ended_at) from results.sweeps") == 1);
            assertThat(asScaler(overlay, node, "select count(*) from results.leaderboard where state = 'finished'"))
                    .as(worker.launched().output())
                    .isEqualTo(TRIALS);
            assertThat(asScaler(overlay, node, "select count(*) from results.ensembles"))
                    .isOne();
            assertThat(podsWanted(overlay, node)).isZero();

            // The roles also poll the database, so a finished sweep alone does not show that Kafka took a message.
            await().atMost(Installation.PATIENCE)
                    .untilAsserted(() ->
                            assertThat(services.messages("sweepyard.jobs")).isNotEmpty());

            for (Pod pod : List.of(worker, reducer, coordinator)) {
                pod.request("http").get("/q/metrics").then().statusCode(401);
                pod.request("http")
                        .header("Authorization", "Bearer " + secret.get("SWEEPYARD_READ_TOKEN"))
                        .get("/q/metrics")
                        .then()
                        .statusCode(200);
                pod.terminate();
                assertThat(pod.launched().output()).doesNotContain("Exception");
            }
        }
    }

    /** A sweep on a model that the operator has put on the models volume. */
    private static Path sweepFile(Installation client, LocalNode node) throws IOException {
        Path fixture = Fixtures.model("bert").folder();
        Path model = Files.createDirectories(node.claim("models").resolve("folders/bert"));
        for (String name : fixture.toFile().list()) {
            Files.copy(fixture.resolve(name), model.resolve(name));
        }
        Path sweep = client.sweepFile("deployed", "max_steps: 3, seed: {min: 1, max: " + TRIALS + "}", "");
        return Files.writeString(sweep, Files.readString(sweep).replace(fixture.toString(), model.toString()));
    }

    private static JsonNode scaler(Overlay overlay) {
        return overlay.all("ScaledObject").collect(MoreCollectors.onlyElement()).get("spec");
    }

    private static double podsWanted(Overlay overlay, LocalNode node) throws SQLException {
        JsonNode trigger = scaler(overlay).at("/triggers/0/metadata");
        return asScaler(overlay, node, trigger.get("query").asText())
                / trigger.get("targetQueryValue").asDouble();
    }

    /** A query's one number, over the connection that KEDA would make. */
    private static double asScaler(Overlay overlay, LocalNode node, String query) throws SQLException {
        JsonNode sources = overlay.get(
                        "TriggerAuthentication",
                        scaler(overlay).at("/triggers/0/authenticationRef/name").asText())
                .get("spec");
        Map<String, String> login = new HashMap<>();
        sources.get("configMapTargetRef")
                .forEach(key -> login.put(key.get("parameter").asText(), node.setting(key)));
        sources.get("secretTargetRef")
                .forEach(key -> login.put(key.get("parameter").asText(), node.secret(key)));
        String url = "jdbc:postgresql://%s:%s/%s?sslmode=%s"
                .formatted(login.get("host"), login.get("port"), login.get("dbName"), login.get("sslmode"));
        try (Connection connection = DriverManager.getConnection(url, login.get("userName"), login.get("password"));
                ResultSet result = connection.createStatement().executeQuery(query)) {
            assertThat(result.next()).isTrue();
            assertThat(result.getObject(1)).as("KEDA cannot read a null").isNotNull();
            return result.getDouble(1);
        }
    }
}
