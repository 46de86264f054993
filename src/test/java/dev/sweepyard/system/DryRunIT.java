package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A real API server's verdict on the manifests: strict fields, and the restricted Pod Security Standard. */
@Tag("outside-tools")
class DryRunIT {
    /** -Dkeda.crds=FOLDER checks against KEDA's own definitions instead. */
    private static final String KEDA = System.getProperty("keda.crds", "src/test/resources/keda-schema.yaml");

    @TempDir
    static Path folder;

    private static KubeApiServer cluster;

    @BeforeAll
    static void start() throws Exception {
        cluster = new KubeApiServer(folder);
        cluster.start();
        Programs.output(cluster.kubectl("create", "-f", KEDA));
        Programs.output(cluster.kubectl("apply", "-f", "k8s/base/namespace.yaml"));
        Programs.output(cluster.kubectl("wait", "--for=condition=Established", "crd", "--all"));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @MethodSource("dev.sweepyard.system.Overlay#names")
    void overlayIsAccepted(String name) throws IOException {
        assertAccepted(Overlay.render(folder, name));
    }

    @Test
    void componentsFitTheTrialToo() throws IOException {
        assertAccepted(Overlay.render(folder, "cpu-trial", "autoscaling", "native"));
    }

    @ParameterizedTest
    @CsvSource({
        "terminationGracePeriodSeconds, terminationGraceSeconds, unknown field",
        "minReplicaCount, minReplicas, unknown field",
        "'runAsUser: 10001', 'runAsUser: 0', violate PodSecurity"
    })
    void mistakeIsRefused(String right, String wrong, String reason) throws IOException {
        Programs.Ended run =
                dryRun(Overlay.render(folder, "gpu-production").yaml().replace(right, wrong));
        assertThat(run.exitCode()).isNotZero();
        assertThat(run.output()).contains(reason);
    }

    private static void assertAccepted(Overlay overlay) throws IOException {
        Programs.Ended run = dryRun(overlay.yaml());
        assertThat(run.exitCode()).as(run.output()).isZero();
        assertThat(run.output().lines()).hasSameSizeAs(overlay.objects());
        assertThat(overlay.all("Secret")).isEmpty();
    }

    private static Programs.Ended dryRun(String yaml) throws IOException {
        Path file = Files.writeString(Files.createTempFile(folder, "overlay", ".yaml"), yaml);
        return Programs.attempt(cluster.kubectl(
                "apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f", file.toString()));
    }
}
