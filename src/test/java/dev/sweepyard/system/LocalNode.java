package dev.sweepyard.system;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.config.Home;
import dev.sweepyard.embedded.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Starts an overlay's Deployments with their own arguments and variables, and no others. Only what belongs to a
 * cluster is replaced: addresses, ports, volumes, secrets, and each image by the program that it holds.
 */
final class LocalNode implements Closeable {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

    private final Path folder;
    private final Overlay overlay;
    private final Map<String, String> addresses;
    private final Map<String, Map<String, String>> secrets;
    private final List<Process> processes = new ArrayList<>();

    /** @param addresses new values for those settings that the overlay has */
    LocalNode(Path folder, Overlay overlay, Map<String, String> addresses, Map<String, Map<String, String>> secrets) {
        this.folder = folder;
        this.overlay = overlay;
        this.addresses = addresses;
        this.secrets = secrets;
    }

    Path claim(String name) {
        overlay.get("PersistentVolumeClaim", name);
        return folder.resolve(name);
    }

    /** The value that a reference to a key of a ConfigMap gives. */
    String setting(JsonNode reference) {
        return valueOf(configMap(reference), reference);
    }

    String secret(JsonNode reference) {
        return valueOf(secrets.get(reference.get("name").asText()), reference);
    }

    Pod start(String deployment) throws IOException {
        JsonNode spec = overlay.get("Deployment", deployment).at("/spec/template/spec");
        JsonNode container = Pod.container(spec);
        Home pod = new Home(Files.createDirectories(folder.resolve(deployment)));
        Map<String, Path> mounts = mounts(spec, pod);
        Map<Integer, Integer> ports = new HashMap<>();
        for (JsonNode port : container.get("ports")) {
            ports.put(
                    port.get("containerPort").asInt(),
                    Ports.choose(pod, port.get("name").asText(), 0));
        }
        Map<String, String> variables = variables(container);
        variables.replaceAll((name, value) -> {
            if (name.matches("SWEEPYARD_.*PORT")) {
                return requireNonNull(ports.get(Integer.valueOf(value)), name + " is no port of the container")
                        .toString();
            }
            return value.startsWith("/") ? mounted(mounts, value) : value;
        });

        assertThat(container.has("command"))
                .as("The images' entry points are used")
                .isFalse();
        List<String> command = new ArrayList<>(
                container.get("image").asText().contains("sweepyard-native:")
                        ? NativeBuild.command()
                        : List.of(Path.of("sweepyard").toAbsolutePath().toString()));
        container.get("args").forEach(argument -> command.add(argument.asText()));
        Path log = pod.path().resolve("log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(pod.path().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(variables);
        // After the manifest's own, so that no edit to it can make a test listen or ask beyond loopback.
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment().put("SWEEPYARD_HOST", Ports.LOOPBACK);
        assertThat(variables).as("The kubelet probes the pod's address").containsEntry("SWEEPYARD_HOST", "0.0.0.0");
        Process process = builder.start();
        processes.add(process);
        return new Pod(spec, ports, new Installation.Launched(process, log));
    }

    @Override
    public void close() {
        processes.forEach(process -> Installation.kill(process.toHandle()));
    }

    /** In the kubelet's order: whole ConfigMaps and Secrets, then single variables, which may refer to earlier ones. */
    private Map<String, String> variables(JsonNode container) {
        Map<String, String> variables = new HashMap<>();
        for (JsonNode source : container.get("envFrom")) {
            String secret = source.at("/secretRef/name").asText();
            if (source.has("configMapRef")) {
                variables.putAll(configMap(source.get("configMapRef")));
            } else if (secrets.containsKey(secret)
                    || !source.at("/secretRef/optional").asBoolean()) {
                variables.putAll(requireNonNull(secrets.get(secret), secret));
            }
        }
        for (JsonNode variable : container.get("env")) {
            variables.put(
                    variable.get("name").asText(),
                    variable.has("valueFrom")
                            ? secret(variable.at("/valueFrom/secretKeyRef"))
                            : REFERENCE
                                    .matcher(variable.get("value").asText())
                                    .replaceAll(name -> requireNonNull(variables.get(name.group(1)), name.group())));
        }
        return variables;
    }

    private Map<String, String> configMap(JsonNode reference) {
        Map<String, String> data = new HashMap<>();
        overlay.get("ConfigMap", reference.get("name").asText())
                .get("data")
                .forEachEntry((name, value) -> data.put(name, addresses.getOrDefault(name, value.asText())));
        return data;
    }

    private Map<String, Path> mounts(JsonNode spec, Home pod) throws IOException {
        Map<String, Path> mounts = new HashMap<>();
        for (JsonNode mount : Pod.container(spec).get("volumeMounts")) {
            String name = mount.get("name").asText();
            JsonNode volume = Overlay.named(spec.get("volumes"), name);
            mounts.put(
                    mount.get("mountPath").asText(),
                    volume.has("emptyDir")
                            ? pod.folder(name)
                            : Files.createDirectories(claim(volume.at("/persistentVolumeClaim/claimName")
                                    .asText())));
        }
        return mounts;
    }

    /** A path that is on no volume leads below a file, where even root can write nothing: the image is read-only. */
    private static String mounted(Map<String, Path> mounts, String path) {
        return mounts.entrySet().stream()
                .filter(mount -> Path.of(path).startsWith(mount.getKey()))
                .map(mount -> mount.getValue() + path.substring(mount.getKey().length()))
                .findFirst()
                .orElse("/dev/null" + path);
    }

    private static String valueOf(Map<String, String> data, JsonNode reference) {
        assertThat(data)
                .as(reference.toString())
                .containsKey(reference.get("key").asText());
        return data.get(reference.get("key").asText());
    }
}
