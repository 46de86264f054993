package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Doubles;
import dev.sweepyard.Curve;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Parity;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Row;
import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.Architecture.TensorRole;
import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.pretraining.Tapt;
import dev.sweepyard.relation.RelationTask;
import dev.sweepyard.similarity.SimilarityTask;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Scope;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for the families beyond BERT's whatever Transformers does, or where it has nothing to compare with. */
class EveryArchitectureTest {
    private static final List<Row> PAIRS = Fixtures.learnableRows(40, 1);
    private static final List<Row> RELATIONS = Relations.learnable(120, 1);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "distilbert, library",
        "gpt2, mlp",
        "gpt2, lstm",
        "luke, library",
        "funnel, library",
        "funnel, bilstm",
        "funnel-max, lstm",
        "funnel-base, mlp"
    })
    void anInputOfAnyLengthGivesTheSameAloneAsInABatch(String name, String head) {
        RunInputs run = relation(name, "'precision':'fp32','head':'" + head + "'");
        Random random = new Random(1);
        List<Tokens> inputs = IntStream.rangeClosed(1, 30)
                .mapToObj(length -> new Tokens(
                        random.ints(length, 5, 90).toArray(),
                        random.ints(
                                        length,
                                        0,
                                        Math.max(
                                                1,
                                                Math.min(2, run.model().config().segmentTypes())))
                                .toArray(),
                        new int[length],
                        new int[0],
                        name.equals("luke")
                                ? List.of(new Tokens.Range(0, 1), new Tokens.Range(length / 2, length))
                                : List.of()))
                .toList();
        Scope.run(() -> {
            TaskModel model = TaskModel.load(stage(run, "stage"), new RelationTask(run, Relations.NO_GROUNDWORK));
            double[][] together = model.predict(inputs, (batch, batches) -> {});
            assertThat(together[20]).isNotEqualTo(together[21]);
            for (int input = 0; input < inputs.size(); input++) {
                double[] alone = model.predict(List.of(inputs.get(input)), (batch, batches) -> {})[0];
                double norm = Math.sqrt(
                        Arrays.stream(alone).map(logit -> logit * logit).sum());
                assertThat(together[input]).containsExactly(alone, within(Parity.TOLERANCE * norm));
            }
        });
    }

    /** The label, one of three, is told only by which word is the object. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "distilbert | 'head':'entity_start'",
                "gpt2       | 'head':'library'",
                "gpt2       | 'head':'entity_start','entity_prefix':false,'entity_marker':'entity_marker'",
                "luke       | 'entity_prefix':false,'entity_marker':'none'",
                "mluke      | 'entity_embedding':true,'entity_marker':'typed_entity_marker','max_length':20",
                "funnel     | 'head':'entity_start','entity_marker':'klue'"
            })
    void learnsARelationAndReloadsIt(String name, String settings) {
        RunInputs run = relation(
                name, "'precision':'fp32','dropout':0.05,'learning_rate':0.01,'epochs':12,'batch_size':8," + settings);
        Task task = new RelationTask(run, Relations.NO_GROUNDWORK);
        StageInputs stage = stage(run, "stage");
        StageResult result = FineTuning.run(stage, task);

        assertThat(result.metrics().get("val_accuracy")).isGreaterThan(0.65);
        double[][] reloaded = Scope.call(() -> {
            TaskModel model = TaskModel.load(stage(run, "unused", stage.checkpoint()), task, List.of());
            return task.predict(
                    run.splits().validation(), Map.of(), inputs -> model.predict(inputs, (batch, batches) -> {}));
        });
        assertThat(Doubles.concat(reloaded)).containsExactly(Doubles.concat(result.validation()), within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(strings = {"bert", "roberta", "electra", "distilbert", "gpt2", "luke", "funnel"})
    void stagesSaveOnlyTensorsThatTransformersHasInThatShape(String name) {
        RunInputs run = similarity(name, "'epochs':1,'tapt_epochs':1,'tapt_head_warmup_steps':1");
        Architecture architecture = run.model().config().architecture();
        StageInputs tapt = stage(run, "tapt");
        StageInputs tuning = stage(run, "tuning", tapt.checkpoint());
        Tapt.run(tapt);
        FineTuning.run(tuning, new SimilarityTask(run));

        Checkpoint original = new Checkpoint(run.model(), List.of());
        Safetensors pretrained = new Safetensors(tapt.checkpoint());
        assertThat(pretrained.names())
                .extracting(architecture::roleOf)
                .isSubsetOf(TensorRole.BASE, TensorRole.PRETRAINING_HEAD);
        Safetensors tuned = new Safetensors(tuning.checkpoint());
        List<String> shared = tuned.names().stream()
                .filter(tensor -> !tensor.matches(".*used_.*|" + Architecture.OUTPUT_SHIFT))
                .toList();
        assertThat(shared)
                .extracting(architecture::roleOf)
                .containsOnly(TensorRole.BASE, TensorRole.CLASSIFICATION_HEAD);
        Scope.run(() -> assertThat(shared)
                .allMatch(
                        tensor -> tuned.hasShape(tensor, original.stored(tensor).shape())));
        Set<String> written = new Safetensors(run.model().folder().resolve("model.safetensors")).names();
        assertThat(original.names())
                .allMatch(tensor -> written.contains(
                        (architecture.roleOf(tensor) == TensorRole.BASE ? architecture.tensorPrefix() : "") + tensor));
    }

    @ParameterizedTest
    @CsvSource({"mse, false", "plcc, true"})
    void onlyCalibrationShiftsAnOutputWithoutBias(String loss, boolean shifted) {
        RunInputs run = similarity("gpt2", "'precision':'fp32','epochs':1,'loss':'" + loss + "'");
        Task task = new SimilarityTask(run);
        StageInputs stage = stage(run, "stage");
        StageResult result = FineTuning.run(stage, task);
        Scope.run(() -> {
            assertThat(new Safetensors(stage.checkpoint())
                                    .map(Architecture.OUTPUT_SHIFT)
                                    .item()
                            != 0)
                    .isEqualTo(shifted);
            double[][] reloaded = TaskModel.load(stage(run, "unused", stage.checkpoint()), task)
                    .predict(task.encode(PAIRS), (batch, batches) -> {});
            assertThat(Doubles.concat(reloaded)).containsExactly(Doubles.concat(result.validation()), within(1e-4));
        });
    }

    @ParameterizedTest
    @CsvSource({"distilbert, 2", "gpt2, 2", "luke, 2", "funnel, 5"})
    void freezingEverythingLeavesOnlyTheHead(String name, int layers) {
        RunInputs run = relation(name, "'head':'mlp','freeze_embeddings':true,'freeze_layers':" + layers);
        Scope.run(() -> assertThat(TaskModel.load(stage(run, "stage"), new RelationTask(run, Relations.NO_GROUNDWORK))
                        .weights()
                        .trainable())
                .isNotEmpty()
                .allMatch(weight -> weight.name().startsWith("mlp.")));
    }

    @Test
    void refusesWhatAModelCannotDo() {
        assertThatThrownBy(() -> new RelationTask(relation("gpt2", "'mlm_augmentation':true"), Relations.NO_GROUNDWORK))
                .hasMessage(
                        "gpt2 reads from left to right, so it cannot fill in masked words, which mlm_augmentation needs.");
        assertThatThrownBy(() -> Tapt.run(stage(similarity("funnel-base", "'tapt_epochs':1"), "stage")))
                .hasMessageContainingAll("funnel-base is a Funnel without its decoder", "TAPT");
        assertThatThrownBy(() -> {
                    RunInputs run = similarity("funnel-base", "'head':'lstm'");
                    FineTuning.run(stage(run, "stage"), new SimilarityTask(run));
                })
                .hasMessageContainingAll("without its decoder", "the head lstm");
    }

    private static RunInputs similarity(String model, String settings) {
        return Fixtures.run(Fixtures.model(model), Fixtures.settings("{" + settings + "}"), PAIRS, PAIRS);
    }

    private static RunInputs relation(String model, String settings) {
        return Relations.run(Fixtures.model(model), "{" + settings + "}", RELATIONS, Relations.learnable(30, 2));
    }

    private StageInputs stage(RunInputs run, String name, Path... parents) {
        return new StageInputs(run, run.settings(), 0, List.of(parents), folder.resolve(name), new Curve());
    }
}
