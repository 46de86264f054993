package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sweepyard.Curve;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Parity;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Row;
import dev.sweepyard.model.Pass;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.OutOfTensorMemoryException;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Out of memory, a batch goes through the encoder in parts. */
class BackpropTest {
    private static final List<Row> ROWS = Fixtures.learnableRows(11, 1);

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "bert       | 'loss':'plcc'",
                "bert       | 'head':'mlp','head_batch_norm':true",
                "bert       | 'head':'bilstm','label_weights':'inverse'",
                "bert       | 'freeze_embeddings':true,'freeze_layers':2",
                "distilbert | 'loss':'plcc'",
                "gpt2       | 'loss':'plcc'",
                "luke       | 'loss':'focal'",
                "funnel     | 'loss':'plcc'",
                "funnel     | 'head':'lstm'"
            })
    void partsGiveTheWholeBatchsGradientAndLoss(String model, String settings) {
        Scope.run(() -> {
            LossMeter whole = new LossMeter();
            LossMeter parted = new LossMeter();
            List<Tensor> expected = gradients(model, settings, 0, whole);
            List<Tensor> actual = gradients(model, settings, 2, parted);
            // Jointly, as some tensors' gradients are only rounding noise.
            Function<List<Tensor>, Tensor> joined = all -> Tensor.concat(
                            all.stream().map(gradient -> gradient.reshape(-1)).toList())
                    .toHost();
            Parity.assertClose("gradient", joined.apply(actual), joined.apply(expected), Parity.TOLERANCE);
            assertThat(parted.takeMean(1).orElseThrow())
                    .isCloseTo(whole.takeMean(1).orElseThrow(), within(1e-5));
        });
    }

    @Test
    void whenOneRowDoesNotFitTheFailureStands() {
        assertThatThrownBy(() -> Scope.run(() -> gradients("bert", "'seed':1", 5, new LossMeter())))
                .isInstanceOf(OutOfTensorMemoryException.class);
    }

    private static List<Tensor> gradients(String name, String settings, int shortages, LossMeter losses) {
        String all = "{'precision':'fp32'," + settings + "}";
        List<Row> relations = Relations.learnable(ROWS.size(), 1);
        RunInputs run = name.equals("luke")
                ? Relations.run(Fixtures.model(name), all, relations, relations)
                : Fixtures.run(Fixtures.model(name), Fixtures.settings(all), ROWS, ROWS);
        Task task = Fixtures.task(run);
        TaskModel model =
                TaskModel.load(new StageInputs(run, run.settings(), 0, List.of(), Path.of(""), new Curve()), task);
        AtomicInteger calls = new AtomicInteger();
        Objective objective = new Objective() {
            @Override
            public int rowCount() {
                return ROWS.size();
            }

            @Override
            public Forward loss(List<Integer> rows, Pass pass) {
                if (calls.incrementAndGet() <= shortages) {
                    Tensor.zeros(DataType.FLOAT32, 1L << 56); // libtorch's own failure
                }
                return model.forward(task.encode(run.splits().train()), pass)
                        .then(outputs -> task.loss(run.settings()).of(outputs, task.trainingExamples()));
            }

            @Override
            public boolean evaluate(Progress progress) {
                return true;
            }

            @Override
            public Map<String, Double> counters() {
                return Map.of();
            }

            @Override
            public void restore(Map<String, Double> counters) {}
        };
        return new Backprop(
                        model.weights().trainable(), objective, losses, new LossScale(DataType.FLOAT32), new Curve())
                .of(IntStream.range(0, ROWS.size()).boxed().toList(), 0);
    }
}
