package dev.sweepyard.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.sweepyard.Parity;
import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.tensor.Torch;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** On a GPU, bf16 takes the flash kernel and fp32 the same path as on a CPU. */
class AttentionTest {
    private static final ModelConfig CONFIG = new ModelConfig(
            Architecture.BERT,
            1,
            32,
            32,
            32,
            1,
            2,
            99,
            0,
            1,
            ModelConfig.Activation.GELU,
            0,
            0,
            new ModelConfig.Dropouts(0, 0, 0, 0, 0),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
    private static final int WIDTH = CONFIG.width();

    @ParameterizedTest
    @EnumSource(names = {"FLOAT32", "BFLOAT16"})
    void dropoutLeavesTheExpectedOutputUnchanged(DataType type) {
        PackedBatch batch = batch(5, 3);
        int draws = 2000;
        Scope.run(() -> {
            Tensor projected = normal("x", batch, 3).to(type);
            Attention attention = Attention.of(batch, CONFIG, type);
            BiFunction<Pass, Double, Tensor> output = (pass, share) ->
                    pass.dropout(attention.apply(projected, pass, share).to(DataType.FLOAT32), share);
            Tensor plain = output.apply(Pass.PREDICTION, 0.3);
            Tensor mean = Tensor.zeros(DataType.FLOAT32, plain.shape());
            IntStream.range(0, draws)
                    .forEach(seed ->
                            Scope.run(() -> mean.accumulate(output.apply(Pass.training(seed), 0.3), 1.0 / draws)));
            Parity.assertClose("mean", mean, plain.toHost(), 0.04);
            assertThat(output.apply(Pass.training(0), 0.3).minus(plain).norm().item())
                    .isGreaterThan(0.3 * plain.norm().item());
            assertThat(output.apply(Pass.training(1), 0.3).toFloats())
                    .isEqualTo(output.apply(Pass.training(1), 0.3).toFloats());
        });
    }

    @Test
    void bf16FollowsFp32InOutputsAndGradients() {
        PackedBatch batch = batch(70, 1, 33, 33, 9, 64, 20);
        Scope.run(() -> {
            Tensor projected = normal("x", batch, 3);
            projected.requireGradient(true);
            Function<DataType, List<Tensor>> outputAndGradient = type -> Torch.recordingGradients(() -> {
                Tensor output = Attention.of(batch, CONFIG, type)
                        .apply(projected.to(type), Pass.PREDICTION, 0)
                        .to(DataType.FLOAT32);
                return List.of(
                        output,
                        output.times(normal("y", batch, 1))
                                .sum()
                                .gradients(List.of(projected))
                                .get(0)
                                .orElseThrow());
            });
            List<Tensor> exact = outputAndGradient.apply(DataType.FLOAT32);
            List<Tensor> reduced = outputAndGradient.apply(DataType.BFLOAT16);
            Parity.assertClose("output", reduced.get(0), exact.get(0).toHost(), 0.02);
            Parity.assertClose("gradient", reduced.get(1), exact.get(1).toHost(), 0.02);
        });
    }

    @Test
    void foldedAttentionGivesTheUsualOutputsAndGradientsAtItsPositions() {
        Random random = new Random(7);
        for (int round = 0; round < 30; round++) {
            int[] lengths = random.ints(1 + random.nextInt(12), 1, 50).toArray();
            PackedBatch batch = batch(lengths);
            List<int[]> positions = Arrays.stream(lengths)
                    .mapToObj(length ->
                            random.ints(1 + random.nextInt(2), 0, length).toArray())
                    .toList();
            Scope.run(() -> Torch.recordingGradients(() -> {
                Linear dense = dense(matrix("w", 3 * WIDTH, WIDTH).times(0.2), matrix("b", 3 * WIDTH, 1));
                Tensor input = normal("x", batch, 1);
                input.requireGradient(true);
                Function<Tensor, List<Optional<Tensor>>> gradients = output -> output.times(
                                matrix("y", (int) output.shape()[0], WIDTH))
                        .sum()
                        .gradients(List.of(
                                input, dense.weight().value(), dense.bias().value()));
                Tensor usual = Attention.of(batch, CONFIG, DataType.FLOAT32)
                        .apply(dense.apply(input), Pass.PREDICTION, 0)
                        .rows(Tensor.indices(batch.lanes().slots(positions)));
                Tensor folded = new FoldedAttention(batch.lanes(), positions, CONFIG, DataType.FLOAT32)
                        .apply(input, dense, Pass.PREDICTION, 0);

                Parity.assertClose("output", folded, usual.toHost(), 1e-5);
                Streams.forEachPair(
                        gradients.apply(folded).stream(),
                        gradients.apply(usual).stream(),
                        (found, expected) -> Parity.assertClose(
                                "gradient",
                                found.orElseThrow(),
                                expected.orElseThrow().toHost(),
                                1e-5));
                return folded;
            }));
        }
    }

    /** With values that are their bias alone, an output is that bias times the shares that dropout kept. */
    @Test
    void foldedAttentionDropsSharesOfTheValuesBias() {
        PackedBatch batch = batch(2);
        Scope.run(() -> {
            Tensor zeros = Tensor.zeros(DataType.FLOAT32, 3 * WIDTH, WIDTH);
            Linear dense =
                    dense(zeros, Tensor.zeros(DataType.FLOAT32, 3 * WIDTH).plus(1));
            FoldedAttention attention =
                    new FoldedAttention(batch.lanes(), List.of(new int[] {0}), CONFIG, DataType.FLOAT32);

            assertThat(IntStream.range(0, 50)
                            .mapToObj(seed -> attention
                                    .apply(normal("x", batch, 1), dense, Pass.training(seed), 0.5)
                                    .item()))
                    .containsOnly(0.0, 1.0, 2.0);
        });
    }

    private static Linear dense(Tensor weight, Tensor bias) {
        return new Linear(
                new Weight(List.of("weight"), weight, DataType.FLOAT32, true),
                new Weight(List.of("bias"), bias.reshape(-1), DataType.FLOAT32, true),
                DataType.FLOAT32,
                false);
    }

    private static PackedBatch batch(int... lengths) {
        return new PackedBatch(Arrays.stream(lengths)
                .mapToObj(length -> new Tokens(new int[length], new int[length]))
                .toList());
    }

    private static Tensor normal(String name, PackedBatch batch, int widths) {
        return matrix(name, batch.ids().length, widths * WIDTH);
    }

    private static Tensor matrix(String name, int rows, int columns) {
        return new Initializer(TrainingParameters.HeadInit.NORMAL, 1, 0).matrix(name, rows, columns);
    }
}
