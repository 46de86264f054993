package dev.sweepyard.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.Fixtures;
import dev.sweepyard.Parity;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AttentionTest {
    @Test
    void dropoutLeavesTheExpectedOutputUnchanged() {
        ModelConfig config = Fixtures.model("bert").config();
        PackedBatch batch =
                new PackedBatch(List.of(new Tokens(new int[5], new int[5]), new Tokens(new int[3], new int[3])));
        int draws = 2000;
        Scope.run(() -> {
            Tensor projected = new Initializer(TrainingParameters.HeadInit.NORMAL, 1, 0)
                    .matrix("x", batch.ids().length, 3 * config.width());
            Attention attention = new Attention(batch, config, DataType.FLOAT32);
            BiFunction<Pass, Double, Tensor> output =
                    (pass, share) -> pass.dropout(attention.apply(projected, pass, share), share);
            Tensor plain = output.apply(Pass.PREDICTION, 0.3);
            Tensor mean = Tensor.zeros(DataType.FLOAT32, plain.shape());
            IntStream.range(0, draws)
                    .forEach(seed ->
                            Scope.run(() -> mean.accumulate(output.apply(Pass.training(seed), 0.3), 1.0 / draws)));

            Parity.assertClose("mean", mean, plain.toHost(), 0.04);
            assertThat(output.apply(Pass.training(0), 0.3).minus(plain).norm().item())
                    .isGreaterThan(0.3 * plain.norm().item());
        });
    }
}
