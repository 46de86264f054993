package dev.sweepyard.hub;

import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Where the model hub and its cache are, from the variables that Hugging Face's own tools read. */
public record HubSettings(URI endpoint, Path cache, Optional<String> token, boolean offline) {
    public static HubSettings from(Map<String, String> environment) {
        Function<String, Optional<String>> variable =
                name -> Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
        Path userCache = variable.apply("XDG_CACHE_HOME")
                .map(Path::of)
                .orElse(Path.of(System.getProperty("user.home"), ".cache"));
        Path home = variable.apply("HF_HOME").map(Path::of).orElse(userCache.resolve("huggingface"));
        return new HubSettings(
                URI.create(variable.apply("HF_ENDPOINT")
                        .orElse("https://huggingface.co")
                        .replaceAll("/+$", "")),
                variable.apply("HF_HUB_CACHE").map(Path::of).orElse(home.resolve("hub")),
                variable.apply("HF_TOKEN").map(String::strip),
                variable.apply("HF_HUB_OFFLINE")
                        .filter(value -> value.matches("(?i)1|true|yes|on"))
                        .isPresent());
    }

    @Override
    public String toString() {
        return endpoint + " cached in " + cache; // never the token
    }
}
