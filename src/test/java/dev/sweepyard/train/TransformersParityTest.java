package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import dev.sweepyard.Curve;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Parity;
import dev.sweepyard.data.Row;
import dev.sweepyard.metric.RegressionMetrics;
import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.model.Pass;
import dev.sweepyard.recipe.Precision;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.similarity.SimilarityTask;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.tensor.Torch;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The product's own path, from text to a saved checkpoint, against Transformers and torch.optim. */
class TransformersParityTest {
    private static final List<Row> TRAIN = Fixtures.rows("train");
    private static final List<Row> ALL =
            Stream.concat(TRAIN.stream(), Fixtures.rows("unseen").stream()).toList();

    @TempDir
    Path folder;

    static Stream<String> cases() {
        return entries().map(entry -> entry.get("name").asText());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bert-adamw",
                "roberta-adamw",
                "xlm-roberta-adamw",
                "electra-adamw",
                "distilbert-adamw",
                "gpt2-adamw",
                "luke-adamw",
                "funnel-adamw",
                "funnel-max-sgd",
                "funnel-base-sgd"
            })
    void outputsAndGradientsMatch(String name) {
        compareOnePass(name, Precision.FP32, Parity.TOLERANCE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bert-adamw", "electra-adamw", "distilbert-adamw", "gpt2-adamw", "funnel-adamw"})
    void bf16StaysNearFp32(String name) {
        compareOnePass(name, Precision.BF16, 0.1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bert-adamw", "gpt2-adamw", "funnel-adamw"})
    void fp16StaysNearFp32(String name) {
        compareOnePass(name, Precision.SCALED_FP16, 0.02);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void tenStepsChangeEveryTensorAlike(String name) {
        compareTraining(name, run(name, settings -> settings));
    }

    @Test
    void accumulatedUnevenBatchesEqualOneLargeBatch() {
        compareTraining(
                "bert-adamw",
                run(
                        "bert-adamw",
                        settings -> settings.with(TrainingParameters.BATCH_SIZE, 3)
                                .with(TrainingParameters.ACCUMULATION, 3)));
    }

    @ParameterizedTest
    @CsvSource({"bert-adamw, BF16, 0.05", "bert-adamw, SCALED_FP16, 0.01", "funnel-max-sgd, SCALED_FP16, 0.01"})
    void sixteenBitTrainingFollowsFp32(String name, Precision precision, double tolerance) {
        RunInputs run = run(name, settings -> settings.with(TrainingParameters.PRECISION, precision));
        StageResult result = FineTuning.run(stage(run, List.of()), new SimilarityTask(run));
        Scope.run(() -> Parity.assertClose(
                "outputs", tensor(result.validation()), Fixtures.expected(name).map("outputs/after"), tolerance));
    }

    private void compareOnePass(String fixture, Precision precision, double tolerance) {
        RunInputs run = run(fixture, settings -> settings.with(TrainingParameters.PRECISION, precision));
        Task task = new SimilarityTask(run);
        Safetensors expected = Fixtures.expected(fixture);
        String words = run.model().config().architecture().wordTable();
        Scope.run(() -> {
            TaskModel model = TaskModel.load(stage(run, List.of()), task);
            Parity.assertClose(
                    "outputs",
                    tensor(model.predict(task.encode(ALL), (batch, batches) -> {})),
                    expected.map("outputs/before"),
                    tolerance);

            Tensor loss = Torch.recordingGradients(() -> task.loss(run.settings())
                    .of(
                            model.forward(task.encode(TRAIN), Pass.training(0)).whole(Pass.training(0)),
                            task.trainingExamples()));
            Map<String, Tensor> gradients = Parity.gradients(loss, model.weights());
            int[] used = task.encode(TRAIN).stream()
                    .flatMapToInt(input -> Arrays.stream(input.ids()))
                    .distinct()
                    .sorted()
                    .toArray();
            Tensor table = Tensor.zeros(
                    DataType.FLOAT32, expected.map("gradient/" + words).shape());
            gradients.put(
                    words,
                    table.withRows(Tensor.indices(used), gradients.remove(words.replace("weight", "used_rows"))));
            assertThat(gradients.keySet()).containsExactlyInAnyOrderElementsOf(Parity.names(expected, "gradient/"));
            gradients.forEach((name, gradient) -> {
                if (precision == Precision.FP32 || !Parity.isKeyBias(name)) {
                    Parity.assertClose(name, gradient, expected.map("gradient/" + name), tolerance);
                }
            });
        });
    }

    private void compareTraining(String name, RunInputs run) {
        Task task = new SimilarityTask(run);
        StageInputs stage = stage(run, List.of());
        StageResult result = FineTuning.run(stage, task);
        Safetensors expected = Fixtures.expected(name);
        String words = run.model().config().architecture().wordTable();
        Scope.run(() -> {
            Parity.assertClose(
                    "validation", tensor(result.validation()), expected.map("outputs/after"), Parity.TOLERANCE);
            Parity.assertClose("test", tensor(result.test()), expected.map("outputs/after"), Parity.TOLERANCE);

            Checkpoint before = new Checkpoint(run.model(), List.of());
            TaskModel reloaded = TaskModel.load(stage(run, List.of(stage.checkpoint())), task);
            Checkpoint after = reloaded.weights().source();
            for (String tensor : Parity.names(expected, "change/")) {
                Tensor change = expected.map("change/" + tensor);
                long[] shape = change.shape();
                Tensor start = before.has(tensor)
                        ? before.get(tensor, shape)
                        : Tensor.zeros(DataType.FLOAT32, shape).toHost().plus(tensor.endsWith("running_var") ? 1 : 0);
                Tensor end = tensor.equals(words)
                        ? reloaded.words()
                                .lookup(IntStream.range(0, (int) shape[0]).toArray())
                                .toHost()
                        : after.get(tensor, shape);
                compareChange(tensor, end.minus(start), change);
                if (tensor.equals(words)) {
                    compareUnusedRows(end.minus(start), change, task);
                }
            }
        });
    }

    private static void compareChange(String tensor, Tensor actual, Tensor expected) {
        if (tensor.endsWith("c_attn.bias")) {
            List<String> parts = List.of("query", "key", "value");
            for (int part = 0; part < parts.size(); part++) {
                compareChange(
                        tensor + " as " + parts.get(part) + ".bias",
                        actual.reshape(3, -1).narrow(part, 1),
                        expected.reshape(3, -1).narrow(part, 1));
            }
        } else if (Parity.isKeyBias(tensor)) {
            // Softmax ignores this bias, so its gradient is rounding noise, which Adam amplifies on both sides.
            assertThat(actual.minus(expected).norm().item()).as(tensor).isLessThan(0.05);
        } else {
            Parity.assertClose(tensor, actual, expected, Parity.TOLERANCE);
        }
    }

    /** On their own, so that the larger change of the used rows cannot hide a mistake. */
    private static void compareUnusedRows(Tensor actual, Tensor expected, Task task) {
        Set<Integer> used = task.encode(TRAIN).stream()
                .flatMap(input -> Arrays.stream(input.ids()).boxed())
                .collect(Collectors.toSet());
        int[] unused = IntStream.range(0, (int) expected.shape()[0])
                .filter(id -> !used.contains(id))
                .toArray();
        assertThat(unused.length).isGreaterThan(10);
        Tensor ids = Tensor.indices(unused).toHost();
        Parity.assertClose("unused rows", actual.rows(ids), expected.rows(ids), Parity.TOLERANCE);
    }

    private static Stream<JsonNode> entries() {
        return Stream.of(Fixtures.TRAINING, Fixtures.ARCHITECTURES)
                .flatMap(index -> index.get("cases").valueStream());
    }

    private static RunInputs run(String name, UnaryOperator<Settings> change) {
        JsonNode entry = entries()
                .filter(candidate -> candidate.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
        int steps = Fixtures.TRAINING.get("steps").asInt();
        Settings settings = Fixtures.settings(entry.get("settings"))
                .with(TrainingParameters.PRECISION, Precision.FP32)
                .with(
                        TrainingParameters.MAX_LENGTH,
                        Fixtures.TRAINING.get("max_length").asInt())
                .with(TrainingParameters.BATCH_SIZE, TRAIN.size())
                .with(TrainingParameters.EPOCHS, steps)
                .with(TrainingParameters.EVAL_STEPS, steps);
        return Fixtures.run(Fixtures.model(entry.get("model").asText()), change.apply(settings), TRAIN, ALL);
    }

    private StageInputs stage(RunInputs run, List<Path> parents) {
        return new StageInputs(run, run.settings(), 0, parents, folder.resolve("stage.safetensors"), new Curve());
    }

    private static Tensor tensor(double[][] outputs) {
        return Tensor.of(Floats.toArray(Doubles.asList(RegressionMetrics.onlyOutput(outputs))));
    }
}
