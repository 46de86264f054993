package dev.sweepyard.recipe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Labels;
import dev.sweepyard.hub.PinnedModel;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunSpecTest {
    private static final PinnedModel MODEL = new PinnedModel("m", "revision", 2, 32, 0, 0);
    private static final DataPlan DATA = plan("train", "validation", null);
    private static final String STAGED = "'tapt_epochs':1,'stages':[{'loss':'huber'},{'loss':'plcc'}]";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'learning_rate':3e-5                                                   | 3
            'tapt_epochs':1,'stages':[{'loss':'huber'},{'loss':'plcc'},{}]         | 3
            'stages':[{'loss':'huber'},{'loss':'plcc','learning_rate':0.1}]        | 2
            'stages':[{'loss':'huber'}]                                            | 2
            'stages':[{'loss':'huber'},{'scheduler':'cosine'}],'min_lr_ratio':0.5  | 2
            'huber_delta':0.5                                                      | 1
            'seed':7                                                               | 1
            'batch_size':8                                                         | 1
            'switch_sentences':true                                                | 1
            'tapt_seed':1                                                          | 0
            'tapt_epochs':0                                                        | 0
            'precision':'fp32'                                                     | 0
            """)
    void stagesAreSharedUpToTheFirstThatASettingChanges(String change, int shared) {
        assertThat(sharedWith(keys(STAGED + "," + change, MODEL, DATA))).isEqualTo(shared);
    }

    @Test
    void keysFollowTheDataThatAStageReads() {
        assertThat(sharedWith(keys(STAGED, new PinnedModel("m", "other", 2, 32, 0, 0), DATA)))
                .isZero();
        assertThat(sharedWith(keys(STAGED, MODEL, plan("other", "validation", null))))
                .isZero();
        assertThat(sharedWith(keys(STAGED, MODEL, plan("train", "validation", "text"))))
                .isZero();
        DataPlan otherValidation = plan("train", "other", null);
        assertThat(sharedWith(keys(STAGED, MODEL, otherValidation))).isOne();
        assertThat(keys(STAGED + ",'tapt_text':'all'", MODEL, otherValidation))
                .doesNotContainAnyElementsOf(keys(STAGED + ",'tapt_text':'all'", MODEL, DATA));
    }

    @Test
    void pointsThatTrainAlikeResolveAlike() {
        assertThat(resolve("'stages':[{'loss':'L1','epochs':2.0}],'tapt_seed':5,'max_length':500", MODEL))
                .isEqualTo(resolve("'loss':'l1','epochs':2", MODEL));
        assertThat(resolve("'seed':1", MODEL).get(TrainingParameters.MAX_LENGTH))
                .isEqualTo(32);
    }

    @Test
    void valuesThatCannotWorkTogetherAreRefused() {
        assertThatThrownBy(() -> resolve(STAGED + ",'batch_size':1", MODEL)).hasMessageContaining("PLCC");
        assertThatThrownBy(() -> resolve("'freeze_layers':3", MODEL)).hasMessageContaining("has 2 layers");
    }

    @Test
    void submissionIsClippedToTheLabelRangeAndRoundedOnRequest() {
        Submission submission = Submission.of("similarity", Fixtures.rows("train"), Labels.NONE, 1);
        assertThat(submission.header() + submission.lines(List.of("a", "b", "c"), Fixtures.column(-0.3, 2.345, 5.2)))
                .isEqualTo("id,target\na,0.0\nb,2.3\nc,5.0\n");
    }

    @Test
    void foldsAndSeedsEachTrainAnewButAllTheTextIsPretrainedOnOnce() {
        DataPlan folds = new DataPlan("train", null, 0, 0, null, null, null, 3, 0, false, null);
        BiFunction<String, Integer, Long> distinct = (text, stage) -> new RunSpec(
                        "similarity",
                        resolve("'repeats':2,'tapt_epochs':1,'tapt_text':'" + text + "'", MODEL),
                        MODEL,
                        folds,
                        "val_pearson")
                .expand().stream()
                        .map(run -> run.stages().get(stage).key())
                        .distinct()
                        .count();
        assertThat(distinct.apply("train", 0)).isEqualTo(3);
        assertThat(distinct.apply("all", 0)).isOne();
        assertThat(distinct.apply("all", 1)).isEqualTo(6);
    }

    private static DataPlan plan(String train, String validation, String unlabelled) {
        return new DataPlan(train, validation, 0, 0, null, unlabelled, null, 0, 0, false, null);
    }

    private static long sharedWith(List<String> keys) {
        return keys(STAGED, MODEL, DATA).stream().filter(keys::contains).count();
    }

    private static List<String> keys(String settings, PinnedModel model, DataPlan data) {
        return new RunSpec("similarity", resolve(settings, model), model, data, "val_pearson")
                .stages().stream().map(RunSpec.Stage::key).toList();
    }

    private static Settings resolve(String settings, PinnedModel model) {
        return Recipe.resolve(
                Fixtures.SIMILARITY,
                Fixtures.settings(
                        Json.read(("{'model_name':'m'," + settings + "}").replace('\'', '"'), JsonNode.class)),
                model);
    }
}
