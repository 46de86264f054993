package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sweepyard.Fixtures;
import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.model.Weight;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.recipe.Precision;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LossScaleTest {
    private static final float[] GRADIENT = {0.5f, -2, 3};

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{'max_grad_norm':0}", "{'optimizer':'sgd'}"})
    void overflowedStepsLeaveNoTraceButASmallerScale(String settings) {
        float[] plain = train(settings, DataType.FLOAT32, List.of(1f, 1f));
        // The scale is 1024, and halves twice.
        float[] scaled = train(settings, DataType.FLOAT16, List.of(Float.POSITIVE_INFINITY, 512f, Float.NaN, 256f));

        assertThat(plain).doesNotContain(0);
        assertThat(scaled).containsExactly(plain, within(1e-6f));
    }

    @Test
    void scaleDoublesAfterALongStreak() {
        Scope.run(() -> {
            LossScale scale = new LossScale(DataType.FLOAT16);
            IntStream.range(0, 499).forEach(step -> scale.judge(Tensor.of(1f)));
            assertThat(scale.scale().item()).isEqualTo(1024);
            scale.judge(Tensor.of(1f));
            assertThat(scale.scale().item()).isEqualTo(2048);
        });
    }

    private static float[] train(String settings, DataType type, List<Float> factors) {
        return Scope.call(() -> {
            Weight weight = new WeightSet(new Checkpoint(Fixtures.model("bert"), List.of()), Precision.FP32)
                    .loadOrCreate("bias", DataType.FLOAT32, () -> Tensor.zeros(DataType.FLOAT32, 3), 3);
            Optimizer optimizer = new Optimizer(
                    List.of(weight),
                    Fixtures.settings(settings)
                            .with(TrainingParameters.DECAY_MODE, TrainingParameters.DecayMode.DECOUPLED),
                    new LossScale(type));
            factors.forEach(factor -> optimizer.step(List.of(Tensor.of(GRADIENT).times(factor)), 0.1));
            return weight.master().toFloats();
        });
    }
}
