package dev.sweepyard.relation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Curve;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.train.FineTuning;
import dev.sweepyard.train.Groundwork;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.StageInputs;
import dev.sweepyard.train.StageResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RelationTaskTest {
    private static final List<Row> TRAIN = Relations.learnable(240, 1);
    private static final List<Row> VALIDATION = Relations.learnable(60, 2);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'entity_marker':'none'                                               | 0    | 0.8
            'entity_marker':'none','entity_embedding':true,'head':'entity_start' | 0.95 | 1
            'entity_marker':'klue','entity_embedding':true,'head':'bilstm' | 0.6  | 1
            """)
    void learnsAsMuchAsItsInputShows(String settings, double low, double high) {
        RunInputs run = Relations.run(
                Fixtures.model("bert"),
                Json.read(
                        ("{'entity_prefix':false,'epochs':8,'learning_rate':0.01," + settings + "}").replace('\'', '"'),
                        JsonNode.class),
                TRAIN,
                VALIDATION);
        StageResult result = FineTuning.run(
                new StageInputs(run, run.settings(), 0, List.of(), folder.resolve("a"), new Curve()),
                new RelationTask(run, Relations.NO_GROUNDWORK));
        assertThat(result.metrics().get("val_accuracy")).isBetween(low, high);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bert", "xlm-roberta"})
    void rewordingCopiesOnlyWeakLabelsAndLeavesEntitiesAlone(String model) {
        RunInputs run = Relations.run(
                Fixtures.model(model),
                "{'mlm_augmentation':true,'mlm_augmentation_probability':0.3}",
                TRAIN,
                VALIDATION);
        // The first pass is wrong on label 1 alone.
        double[][] firstPass = run.splits().validation().stream()
                .map(row -> row.gold() == 2 ? new double[] {0, 0, 1} : new double[] {1, 0, 0})
                .toArray(double[][]::new);
        Groundwork groundwork = new Groundwork(List.of(), () -> firstPass, () -> {});
        List<Row> copies = new Rewording(run, groundwork).copies(run.splits().train());
        assertThat(copies).hasSizeBetween(15, 75).extracting(Row::id).doesNotHaveDuplicates();
        for (Row copy : copies) {
            Row original = TRAIN.get(Integer.parseInt(copy.id().substring("row-".length())));
            assertThat(copy.category()).isEqualTo("per:likes").isEqualTo(original.category());
            assertThat(copy.input("sentence"))
                    .isNotEqualTo(original.input("sentence"))
                    .doesNotContain("##", "[MASK]", "<mask>");
            assertThat(List.of(copy.input("subject"), copy.input("object")))
                    .containsExactly(original.input("subject"), original.input("object"));
        }
        assertThat(new RelationTask(run, groundwork).trainingExamples()).hasSize(TRAIN.size() + copies.size());
    }

    @Test
    void anAccuracyAtTheThresholdIsWeak() {
        double[][] predictions = {{1, 0}, {1, 0}, {1, 0}, {1, 0}, {0, 1}, {0, 1}};
        assertThat(Rewording.weakLabels(new double[] {0, 0, 0, 0, 0, 1}, predictions, 0.8))
                .containsExactly(0.0);
    }

    @Test
    void aModelWithoutAMaskedLmHeadCannotReword() {
        RunInputs run = Relations.run(Fixtures.model("electra"), "{'mlm_augmentation':true}", TRAIN, VALIDATION);
        assertThatThrownBy(() -> new RelationTask(run, Relations.NO_GROUNDWORK))
                .hasMessageContaining("Set tapt_epochs");
    }

    @Test
    void conflictsAreDroppedOnRequest() {
        List<Row> train = new ArrayList<>(TRAIN);
        train.addAll(List.of(
                Relations.row("<하늘:ORG> {커피:POH}", "per:likes"),
                Relations.row("<바다:ORG> {커피:POH}", "org:sells"),
                Relations.row("<바다:ORG> {기차:POH}", "org:sells")));
        ToIntFunction<String> kept = settings -> new RelationTask(
                        Relations.run(Fixtures.model("bert"), settings, train, VALIDATION), Relations.NO_GROUNDWORK)
                .trainingExamples()
                .size();
        assertThat(Stream.of("{}", "{'drop_label_conflicts':true}", "{'drop_type_conflicts':true}")
                        .mapToInt(kept))
                .containsExactly(243, 242, 241);
    }
}
