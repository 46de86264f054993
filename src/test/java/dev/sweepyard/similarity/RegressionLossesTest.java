package dev.sweepyard.similarity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Parity;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.tensor.Torch;
import dev.sweepyard.train.Example;
import dev.sweepyard.train.LabelWeighting;
import dev.sweepyard.train.Loss;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RegressionLossesTest {
    private static final Loss PLCC = RegressionLosses.of(Fixtures.settings("{'loss':'plcc'}"));

    static Stream<JsonNode> cases() {
        return Fixtures.MATH.get("losses").valueStream();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void valueAndGradientMatchPyTorch(JsonNode expected) {
        double[] labels = Fixtures.doubles(expected.get("labels"));
        double[] weights = Fixtures.doubles(expected.get("weights"));
        List<Example> batch = IntStream.range(0, labels.length)
                .mapToObj(i -> new Example(null, labels[i], weights[i]))
                .toList();
        Loss loss = RegressionLosses.of(Fixtures.settings(expected.get("settings")));
        Scope.run(() -> {
            Tensor outputs = leaf(Fixtures.doubles(expected.get("outputs")));
            Tensor value = Torch.recordingGradients(() -> loss.of(outputs, batch));
            assertThat(value.item()).isCloseTo(expected.get("value").asDouble(), within(1e-6));
            Parity.assertClose(
                    "gradient",
                    value.gradients(List.of(outputs)).get(0).orElseThrow(),
                    leaf(Fixtures.doubles(expected.get("gradient"))).toHost(),
                    1e-5);
        });
    }

    @Test
    void plccSkipsBatchesWithNoCorrelationToLearn() {
        assertThat(PLCC.canLearnFrom(labelled(3))).isFalse();
        assertThat(PLCC.canLearnFrom(labelled(1, 3))).isFalse();
        assertThat(PLCC.canLearnFrom(labelled(2, 2, 2, 2))).isFalse();
        assertThat(PLCC.canLearnFrom(labelled(2, 2, 2, 3))).isTrue();
    }

    @Test
    void plccOfEqualOutputsHasAFiniteGradient() {
        Scope.run(() -> {
            Tensor outputs = leaf(1, 1, 1);
            Tensor value = Torch.recordingGradients(() -> PLCC.of(outputs, labelled(1, 2, 4)));
            assertThat(value.item()).isEqualTo(1);
            assertThat(value.gradients(List.of(outputs))
                            .get(0)
                            .orElseThrow()
                            .norm()
                            .item())
                    .isFinite();
        });
    }

    @Test
    void rareLabelsWeighMoreAndWeightsAverageOne() {
        int[] labels = SimilarityTask.tenths(new double[] {0, 0, 0, 0.1, 5});
        assertThat(LabelWeighting.weights(labels, TrainingParameters.LabelWeights.NONE))
                .containsOnly(1);
        assertThat(LabelWeighting.weights(labels, TrainingParameters.LabelWeights.INVERSE))
                .containsExactly(0.625, 0.625, 0.625, 0.625, 2.5);
        assertThat(LabelWeighting.weights(labels, TrainingParameters.LabelWeights.INVERSE_SQRT)[4])
                .isCloseTo(5.0 / 3, within(1e-12));
    }

    private static List<Example> labelled(double... labels) {
        return Arrays.stream(labels)
                .mapToObj(label -> new Example(null, label, 1))
                .toList();
    }

    private static Tensor leaf(double... values) {
        Tensor leaf = Tensor.of(Floats.toArray(Doubles.asList(values)), values.length, 1);
        leaf.requireGradient(true);
        return leaf;
    }
}
