package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;

/** What the native profile hands to GraalVM. Its jar also runs on a JVM, where it stands in for the binary. */
final class NativeBuild {
    static final Path FOLDER = Path.of("target/native/native-sources").toAbsolutePath();

    private NativeBuild() {}

    static Path jar() {
        Path jar = FOLDER.resolve("sweepyard-runner.jar");
        assertThat(jar)
                .as("First run ./mvnw -Pnative -Dquarkus.native.sources-only=true package")
                .exists();
        return jar;
    }

    static List<String> command() {
        return List.of(Programs.ofJdk("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", jar().toString());
    }
}
