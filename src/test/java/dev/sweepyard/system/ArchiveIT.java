package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive that the build makes, far from the checkout. */
class ArchiveIT {
    @Test
    void unpackedArchiveRunsItsExampleThroughALink(@TempDir Path folder) throws IOException {
        try (Installation yard = new Installation(folder, Map.of("SWEEPYARD_LEASE", "30s"))) {
            Path unpacked = Files.createDirectory(folder.resolve("my programs"));
            yard.launchCommand(
                            Map.of(),
                            List.of(
                                    "tar",
                                    "-xf",
                                    System.getProperty("archive"),
                                    "-C",
                                    unpacked.toString(),
                                    "--strip-components=1"))
                    .expect(0);
            assertThat(unpacked.resolve("docs/sql.md")).hasSameTextualContentAs(Path.of("docs/sql.md"));
            Path link = Files.createSymbolicLink(folder.resolve("sweepyard"), unpacked.resolve("sweepyard"));

            String output = yard.launchCommand(
                            Map.of(),
                            List.of(
                                    link.toString(),
                                    "run",
                                    unpacked.resolve("examples/similarity.yaml").toString(),
                                    "--model=" + Fixtures.model("roberta").folder(),
                                    "--run-cap=1",
                                    "--out=results"))
                    .expect(0);

            assertThat(output).contains("Trial 1 finished").doesNotContain("Building", "\033", "Exception", "WARN");
            assertThat(Files.readAllLines(yard.file("results/predictions.csv")))
                    .hasSameSizeAs(Files.readAllLines(Path.of("examples/data/similarity-test.csv")));
        }
    }
}
