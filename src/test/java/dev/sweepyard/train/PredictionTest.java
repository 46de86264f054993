package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import dev.sweepyard.Curve;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Parity;
import dev.sweepyard.data.Row;
import dev.sweepyard.model.LstmHead;
import dev.sweepyard.model.PackedBatch;
import dev.sweepyard.model.Pass;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However rows are batched, grouped and spread over cores, each gets the answer that it gets alone. */
class PredictionTest {
    @ParameterizedTest
    @CsvSource({
        "bert, library, fp32, 1e-5",
        "bert, bilstm, fp32, 1e-5",
        "funnel, library, fp32, 1e-5",
        "bert, library, bf16, 0.02"
    })
    void manyBatchesEqualSingleRows(String name, String head, String precision, double tolerance) {
        List<Row> rows = rowsOfManyLengths(400);
        withModel(name, "{'head':'%s','precision':'%s'}".formatted(head, precision), rows, (model, inputs) -> {
            assertThat(PackedBatch.byLength(inputs)).hasSizeGreaterThan(7);
            assertAsAlone(model, inputs, Doubles.concat(model.predict(inputs, (batch, batches) -> {})), tolerance);
        });
    }

    @Test
    void lstmGroupsOfOneBatchKeepTheirRowsApart() {
        withModel("bert", "{'head':'bilstm','precision':'fp32'}", rowsOfManyLengths(300), (model, inputs) -> {
            assertThat(LstmHead.byLength(
                            inputs.stream().mapToInt(Tokens::length).toArray()))
                    .hasSizeGreaterThan(Device.current().isGpu() ? 0 : 1);
            assertAsAlone(model, inputs, outputs(model, inputs).toArray(), 1e-5);
        });
    }

    private static void withModel(
            String name, String settings, List<Row> rows, BiConsumer<TaskModel, List<Tokens>> check) {
        RunInputs run = Fixtures.run(Fixtures.model(name), Fixtures.settings(settings), rows, rows);
        Task task = Fixtures.task(run);
        StageInputs stage = new StageInputs(run, run.settings(), 0, List.of(), Path.of("unwritten"), new Curve());
        Scope.run(() -> check.accept(TaskModel.load(stage, task), task.encode(rows)));
    }

    private static void assertAsAlone(TaskModel model, List<Tokens> inputs, double[] together, double tolerance) {
        double[] alone = inputs.stream()
                .flatMapToDouble(input -> outputs(model, List.of(input)))
                .toArray();
        Parity.assertClose("outputs", tensor(together), tensor(alone), tolerance);
    }

    private static DoubleStream outputs(TaskModel model, List<Tokens> batch) {
        float[] values = Scope.call(() ->
                model.forward(batch, Pass.PREDICTION).whole(Pass.PREDICTION).toFloats());
        return IntStream.range(0, values.length).mapToDouble(index -> values[index]);
    }

    private static Tensor tensor(double[] values) {
        return Tensor.of(Floats.toArray(Doubles.asList(values)));
    }

    private static List<Row> rowsOfManyLengths(int count) {
        Random random = new Random(1);
        return Fixtures.learnableRows(count, 1).stream()
                .map(row -> SimilarityDefinition.pair(
                        row.id(),
                        (row.input("sentence1") + " ").repeat(1 + random.nextInt(12)),
                        row.input("sentence2"),
                        row.gold()))
                .toList();
    }
}
