package dev.sweepyard.system;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.MoreCollectors;
import com.google.common.collect.Streams;
import dev.sweepyard.data.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** An overlay of k8s/ as Kustomize renders it. */
record Overlay(String yaml, List<JsonNode> objects) {
    static Stream<String> names() {
        return Arrays.stream(new File("k8s/overlays").list()).sorted();
    }

    /** With more components than its own, as a user would add them. */
    static Overlay render(Path scratch, String name, String... components) throws IOException {
        Path folder = Files.createTempDirectory(scratch, name).toRealPath();
        Path k8s = folder.relativize(Path.of("k8s").toRealPath());
        Files.writeString(
                folder.resolve("kustomization.yaml"),
                Json.write(Map.of(
                        "namespace", "sweepyard",
                        "resources", List.of(k8s + "/overlays/" + name),
                        "components",
                                Arrays.stream(components)
                                        .map(part -> k8s + "/components/" + part)
                                        .toList())));
        String yaml = Programs.output(List.of("kustomize", "build", folder.toString()));
        return new Overlay(
                yaml, Streams.stream(new Yaml().loadAll(yaml)).map(Json::tree).toList());
    }

    Stream<JsonNode> all(String kind) {
        return objects.stream().filter(object -> object.get("kind").asText().equals(kind));
    }

    JsonNode get(String kind, String name) {
        return all(kind)
                .filter(object -> object.at("/metadata/name").asText().equals(name))
                .collect(MoreCollectors.toOptional())
                .orElseThrow(() -> new AssertionError("The overlay has no " + kind + " " + name));
    }

    /** The element of a list that has this name. */
    static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(element -> element.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Nothing is named " + name + " in " + list));
    }
}
