package dev.sweepyard.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.search.History;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepFileTest {
    private static final String VALID = """
            task: similarity
            data: {train: t.csv}
            method: grid
            metric: {name: val_pearson, goal: maximize}
            parameters:
              model_name: {value: m}
              lr: {values: [1e-5, 3.0e-5]}
            """;

    @Test
    void readsBareExponentsAliasesAndDefaults() {
        SweepFile file = parse(VALID + "program: train.py\nrun_capp: 3\n");
        assertThat(file.name()).isEqualTo("s");
        assertThat(file.plannedTrials()).isEqualTo(2);
        assertThat(file.data().holdout()).isEqualTo(0.1);
        assertThat(file.search(0)
                        .orElseThrow()
                        .propose(0, History.NONE)
                        .orElseThrow()
                        .get("learning_rate")
                        .doubleValue())
                .isEqualTo(1e-5);
        assertThat(file.notices()).hasSize(3).element(1).asString().contains("line 9", "Did you mean 'run_cap'?");
    }

    @Test
    void handPickedTrialsLieOverTheSharedParameters() {
        SweepFile file = parse(VALID.replace("method: grid\n", "") + """
                trials:
                  - {name: a, parameters: &own {batch_size: 8, stages: [{loss: plcc}]}}
                  - {name: b, parameters: {<<: *own, model_name: other, lr: {value: 1e-4}}}
                ensemble: {members: {a: 3, b: 1}}
                """);
        assertThat(file.plannedTrials()).isEqualTo(2);
        assertThat(file.models()).containsOnlyKeys("m", "other");
        assertThat(file.picked())
                .map(trial -> trial.settings().get(TrainingParameters.LEARNING_RATE))
                .containsExactly(1e-5, 1e-4);
        assertThat(file.picked()).allMatch(trial -> trial.settings().get(TrainingParameters.BATCH_SIZE) == 8);
        assertThat(file.ensemble().method()).isEqualTo("given");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            lr:                    | learning_rte:     | s.yaml, line 7: parameters.learning_rte: there is no such parameter. Did you mean 'learning_rate'?
            val_pearson            | val_person        | line 4: metric.name: "val_person" is not known. Did you mean 'val_pearson'?
            val_pearson            | test_pearson      | Use val_pearson
            maximize               | maximise          | Did you mean 'maximize'?
            maximize               | minimize          | the worst val_pearson
            1e-5,                  | -1,               | line 7: parameters.lr: it must be a number above 0, not -1
            model_name: {value: m} | seed: 1           | model_name is missing
            model_name: {value: m} | lr: 1             | line 7: parameters.lr: this key appears twice
            model_name: {value: m} | learning_rate: 1  | this sets learning_rate, as parameters.learning_rate does
            {train: t.csv}         | {trian: t.csv}    | Did you mean 'train'?
            {train: t.csv}         | {train: t.csv     | this is not valid YAML
            method: grid           | method: custom    | Use one of: grid, random, bayes
            values: [1e-5, 3.0e-5] | min: 0.1, max: 1  | a grid needs 'values'
            values: [1e-5, 3.0e-5] | distribution: log_uniform, min: 1e-5, max: 1e-3 | Use log_uniform_values
            lr: {values: [1e-5, 3.0e-5]} | epochs: {values: [1, 2.5]}            | it must be a whole number
            lr: {values: [1e-5, 3.0e-5]} | tapt_seed: {values: [1, 2]}           | no effect unless tapt_epochs is above 0
            lr: {values: [1e-5, 3.0e-5]} | stages: {value: [{los: plcc}]}        | a stage cannot set 'los'. Did you mean 'loss'?
            lr: {values: [1e-5, 3.0e-5]} | seed: {min: 0, max: 2000000000}       | Add 'run_cap
            method: grid           | method: grid~ensemble: {members: [x]}       | no entry of 'trials' is named 'x'
            """)
    void mistakeIsNamedWithItsFix(String from, String to, String message) {
        assertThatThrownBy(() -> parse(VALID.replace(from, to.replace('~', '\n'))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aNoBreakSpaceIsNamedAsTheCause() {
        assertThatThrownBy(() -> parse(VALID.replace("task: ", "task:\u00a0")))
                .hasMessageContaining("Line 1 has a no-break space");
    }

    @Test
    void readsJsonWithTabsAndEscapedSlashes() {
        SweepFile file = parse(
                "{\n\t\"task\": \"similarity\", \"data\": {\"train\": \"t\"}, \"method\": \"grid\", \"name\": \"a\\\\/b\",\n\t\"parameters\": {\"model\": \"klue\\/bert\"}}");
        assertThat(file.models()).containsOnlyKeys("klue/bert");
        assertThat(file.name()).isEqualTo("a\\/b");
    }

    @Test
    void aliasesCannotBlowAFileUp() {
        String bomb = IntStream.range(1, 12)
                .mapToObj(i -> "k%d: &k%d [%s]\n".formatted(i, i, ("*k" + (i - 1) + ",").repeat(9)))
                .collect(Collectors.joining());
        assertThatThrownBy(() -> parse("k0: &k0 [a]\n" + bomb)).hasMessageContaining("may hold");
        assertThatThrownBy(() -> parse("a: &a [*a]")).hasMessageContaining("may hold");
    }

    @Test
    void damagedFileIsEitherReadOrRefusedAsBadInput() {
        Random random = new Random(11);
        List<String> junk = List.of(
                "", "{", "}", "[", "]", ":", ": ", "\n", " ", "-", "~", "&a ", "*a", "!!int ", "\"", "0", "e999",
                ".nan", "? ", "<<");
        int refused = 0;
        for (int round = 0; round < 5000; round++) {
            int at = random.nextInt(VALID.length() - 12);
            try {
                parse(VALID.substring(0, at)
                        + junk.get(random.nextInt(junk.size()))
                        + VALID.substring(at + random.nextInt(12)));
            } catch (BadInputException e) {
                assertThat(e).hasMessageStartingWith("s.yaml");
                refused++;
            }
        }
        assertThat(refused).isBetween(2500, 4999);
    }

    @Test
    void everyExampleIsValid() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("examples"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".yaml"))
                            .map(file -> SweepFile.parse(SweepSource.of(TextFile.read(file)))))
                    .hasSizeGreaterThan(2)
                    .allMatch(file -> file.notices().isEmpty());
        }
    }

    private static SweepFile parse(String text) {
        return SweepFile.parse(SweepSource.of(TextFile.of("s.yaml", text)));
    }
}
