package dev.sweepyard.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.sweepyard.data.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepSchemaTest {
    private static final Schema SCHEMA =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(SweepSchema.generate());

    @Test
    void knowsEveryKeyAndAcceptsEveryExample() throws IOException {
        assertThat(SweepSchema.generate().get("properties").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(SweepFile.KEYS);
        try (Stream<Path> files = Files.list(Path.of("examples"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".yaml")))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(SCHEMA.validate(
                                    YamlReader.read(TextFile.read(file)).json()))
                            .isEmpty());
        }
    }

    @Test
    void knowsAFileWithItsOwnSettings() {
        Function<String, JsonNode> sweep = data ->
                YamlReader.read(TextFile.of("s", "data: {" + data + "}")).json();
        assertThat(SCHEMA.validate(
                        sweep.apply("train: a, encoding: cp949, validation: {path: b, columns: {label: x}}")))
                .isEmpty();
        assertThat(SCHEMA.validate(sweep.apply("train: {encoding: cp949}"))).isNotEmpty();
        assertThat(SCHEMA.validate(sweep.apply("train: a, validation: {path: b, folds: 2}")))
                .isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lr: {values: [0.1]}                            | lr: {values: [0]}
            loss: huber                                    | loss: focal
            g: {parameters: {seed: 1}}                     | g: {values: [1]}
            stages: {value: [{epochs: 1}]}                 | stages: {value: [{seed: 1}]}
            dropout: {distribution: beta, when: {seed: 1}} | dropout: {distribution: gamma}
            """)
    void tellsAGoodEntryFromABadOne(String good, String bad) {
        Function<String, JsonNode> sweep =
                entry -> YamlReader.read(TextFile.of("s", "{task: similarity, parameters: {" + entry + "}}"))
                        .json();
        assertThat(SCHEMA.validate(sweep.apply(good))).isEmpty();
        assertThat(SCHEMA.validate(sweep.apply(bad))).isNotEmpty();
    }
}
