package dev.sweepyard.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sweepyard.config.Environment;
import dev.sweepyard.config.Home;
import dev.sweepyard.data.Json;
import dev.sweepyard.store.Summaries;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What can be known of the native binary without GraalVM. ManifestIT runs its roles. */
@Tag("outside-tools")
class NativeBuildIT {
    /** Objects of a running process, which GraalVM refuses to store in a binary. */
    private static final List<Class<?>> LIVE = List.of(
            Random.class, SplittableRandom.class, OutputStream.class, Thread.class, Executor.class, HttpClient.class);

    private static JavaClasses classes;

    @BeforeAll
    static void read() {
        classes = new ClassFileImporter().importPath("target/native/classes");
    }

    @Test
    void neitherTrainingNorServersAreInIt() throws IOException {
        assertThat(NativeBuild.FOLDER.resolve("lib").toFile().list())
                .anyMatch(jar -> jar.contains("kafka-clients"))
                .noneMatch(jar -> jar.matches(".*(ai\\.djl|\\.jna-|kafka_2|kafka-server|scala|zonky).*"));
    }

    @Test
    void everyClassIsRegisteredForReflectionAndTheSchemaAsAResource() throws IOException {
        String ours = "META-INF/native-image/dev.sweepyard/sweepyard/reflect-config.json";
        assertThat(Json.read(entry(ours), JsonNode.class).findValuesAsText("name"))
                .contains(Summaries.SweepSummary.class.getName())
                .containsExactlyInAnyOrderElementsOf(
                        classes.stream().map(JavaClass::getName).toList());
        assertThat(entry("META-INF/native-image/resource-config.json")).contains("sweep-schema");
    }

    /** Quarkus runs static initialisers while it builds, unless the profile lists their class. */
    @Test
    void noClassKeepsTheBuildMachinesState() throws IOException {
        List<String> arguments = List.of(Files.readString(NativeBuild.FOLDER.resolve("native-image.args"))
                .split(" "));
        assertThat(classes.stream().filter(type -> holdsLiveObject(type) || readsTheMachine(type)))
                .isNotEmpty()
                .allSatisfy(type -> assertThat(arguments).contains("--initialize-at-run-time=" + type.getName()));
    }

    @ParameterizedTest
    @CsvSource({"worker, workers", "serve, workers", "serve --roles reducer, embedded PostgreSQL", "status, server"})
    void whatItLacksIsRefusedInOneLine(String arguments, String lacking, @TempDir Path home) throws IOException {
        new Home(home).secret("token"); // as after an earlier server
        List<String> command = new ArrayList<>(List.of("env", "-i", "SWEEPYARD_HOME=" + home));
        command.addAll(NativeBuild.command());
        command.addAll(List.of(arguments.split(" ")));
        Programs.Ended ended = Programs.attempt(command);
        assertThat(ended.output().lines()).singleElement().asString().contains("The native build has no " + lacking);
        assertThat(ended.exitCode()).isEqualTo(2);
    }

    private static boolean holdsLiveObject(JavaClass type) {
        return type.getFields().stream()
                .filter(field -> field.getModifiers().contains(JavaModifier.STATIC))
                .anyMatch(field -> LIVE.stream().anyMatch(field.getRawType()::isAssignableTo));
    }

    private static boolean readsTheMachine(JavaClass type) {
        return type.getStaticInitializer().stream()
                .flatMap(initializer -> initializer.getMethodCallsFromSelf().stream())
                .anyMatch(
                        call -> Stream.of(System.class, Runtime.class, InetAddress.class, Environment.class, Home.class)
                                .anyMatch(call.getTargetOwner()::isEquivalentTo));
    }

    private static String entry(String name) throws IOException {
        try (JarFile jar = new JarFile(NativeBuild.jar().toFile())) {
            assertThat(jar.getEntry(name)).as(name).isNotNull();
            return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), UTF_8);
        }
    }
}
