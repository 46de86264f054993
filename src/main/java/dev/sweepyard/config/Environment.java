package dev.sweepyard.config;

import java.util.Locale;
import java.util.Optional;

/** Settings that are needed before Quarkus, and its configuration, have started. */
public final class Environment {
    private Environment() {}

    public static Optional<String> get(String variable) {
        return Optional.ofNullable(System.getenv(variable)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** Whether a Quarkus property is set, as a system property or as its variable. */
    public static boolean configures(String property) {
        return System.getProperty(property) != null
                || get(property.replaceAll("\\W", "_").toUpperCase(Locale.ROOT)).isPresent();
    }
}
