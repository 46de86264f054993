package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sweepyard.config.Home;
import dev.sweepyard.embedded.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A real Kubernetes API server on loopback, with its etcd and no nodes. It validates and admits, and runs nothing. */
final class KubeApiServer implements Closeable {
    private final Home home;
    private final String token = Home.newSecret();
    private final List<Process> processes = new ArrayList<>();
    private int port;

    KubeApiServer(Path folder) {
        home = new Home(folder);
    }

    /** Call {@link #close} even if this throws. */
    void start() throws IOException, GeneralSecurityException {
        String clients = "http://" + Ports.LOOPBACK + ":" + Ports.choose(home, "etcd", 0);
        String peers = "http://" + Ports.LOOPBACK + ":" + Ports.choose(home, "etcd-peers", 0);
        port = Ports.choose(home, "api", 0);
        home.write("tokens.csv", token + ",tester,1,system:masters");
        home.write("signing.pem", newKey());
        home.write("kubeconfig", "");
        launch(
                "etcd",
                "--listen-client-urls=" + clients,
                "--advertise-client-urls=" + clients,
                "--listen-peer-urls=" + peers,
                "--initial-advertise-peer-urls=" + peers,
                "--initial-cluster=default=" + peers);
        Installation.Launched server = launch(
                "kube-apiserver",
                "--etcd-servers=" + clients,
                "--bind-address=" + Ports.LOOPBACK,
                "--advertise-address=" + Ports.LOOPBACK,
                "--endpoint-reconciler-type=none",
                "--secure-port=" + port,
                "--cert-dir=.",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--service-cluster-ip-range=10.96.0.0/24",
                "--service-account-issuer=https://kubernetes.invalid",
                "--service-account-key-file=signing.pem",
                "--service-account-signing-key-file=signing.pem");
        await().atMost(Installation.PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .until(() -> !server.process().isAlive()
                        || Programs.attempt(kubectl("get", "--raw=/readyz")).exitCode() == 0);
        assertThat(server.process().isAlive()).as(server.output()).isTrue();
    }

    /** The command line, which reads no configuration of the user's and so can reach no other cluster. */
    List<String> kubectl(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "kubectl",
                "--kubeconfig=" + home.path().resolve("kubeconfig"),
                "--cache-dir=" + home.path().resolve("cache"),
                "--server=https://" + Ports.LOOPBACK + ":" + port,
                "--certificate-authority=" + home.path().resolve("apiserver.crt"),
                "--token=" + token));
        command.addAll(List.of(arguments));
        return command;
    }

    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private Installation.Launched launch(String... command) throws IOException {
        Path log = home.path().resolve(command[0] + ".log");
        Process process = new ProcessBuilder(command)
                .directory(home.path().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        processes.add(process);
        return new Installation.Launched(process, log);
    }

    private static String newKey() throws GeneralSecurityException {
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----"
                .formatted("PRIVATE KEY", Base64.getMimeEncoder().encodeToString(key));
    }
}
