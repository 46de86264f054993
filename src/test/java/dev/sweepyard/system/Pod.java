package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.sweepyard.embedded.Ports;
import io.restassured.RestAssured;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A role's container as a process on this machine, probed and stopped as the kubelet would. */
record Pod(JsonNode spec, Map<Integer, Integer> ports, Installation.Launched launched) {
    private static final int DEFAULT_GRACE_SECONDS = 30;

    static JsonNode container(JsonNode spec) {
        return Iterables.getOnlyElement(spec.get("containers"));
    }

    /** To a port, given by its name in the manifest. */
    RequestSpecification request(String portName) {
        int port = Overlay.named(container(spec).get("ports"), portName)
                .get("containerPort")
                .asInt();
        return RestAssured.given().baseUri("http://" + Ports.LOOPBACK + ":" + ports.get(port));
    }

    void awaitProbes() throws IOException {
        for (String name : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
            JsonNode probe = container(spec).get(name).get("httpGet");
            await(name)
                    .atMost(Installation.PATIENCE)
                    .pollInterval(Duration.ofMillis(300))
                    .failFast(() -> assertThat(launched.process().isAlive())
                            .as(launched.output())
                            .isTrue())
                    .ignoreException(ConnectException.class)
                    .untilAsserted(() -> assertThat(request(probe.get("port").asText())
                                    .get(probe.get("path").asText())
                                    .statusCode())
                            .as(launched.output())
                            .isEqualTo(200));
        }
    }

    /** SIGTERM must be enough, within the manifest's grace period. */
    void terminate() throws InterruptedException, IOException {
        launched.process().destroy();
        int grace = spec.path("terminationGracePeriodSeconds").asInt(DEFAULT_GRACE_SECONDS);
        assertThat(launched.process().waitFor(grace, TimeUnit.SECONDS))
                .as(launched.output())
                .isTrue();
    }
}
