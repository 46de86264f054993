package dev.sweepyard.metric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import dev.sweepyard.data.Seeds;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ClassificationMetricsTest {
    static Stream<JsonNode> cases() {
        return Fixtures.RELATION.get("metrics").valueStream();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("cases")
    void scoresEqualScikitLearnsInAnyRowOrder(JsonNode expected) {
        double[] labels = Fixtures.doubles(expected.get("labels"));
        double[][] predictions = Fixtures.matrix(expected.get("predictions"));
        List<Metric> metrics = List.of(
                ClassificationMetrics.microF1(expected.get("negative").asInt()),
                ClassificationMetrics.AUPRC,
                ClassificationMetrics.ACCURACY,
                ClassificationMetrics.CROSS_ENTROPY);
        for (int seed = 0; seed < 20; seed++) {
            List<Integer> order = Seeds.permutation(labels.length, new Random(seed));
            for (Metric metric : metrics) {
                assertThat(metric.score(
                                order.stream().mapToDouble(row -> labels[row]).toArray(),
                                order.stream().map(row -> predictions[row]).toArray(double[][]::new)))
                        .as(metric.name())
                        .isCloseTo(expected.get("scores").get(metric.name()).asDouble(), within(1e-9));
            }
        }
    }

    @Test
    void microF1IsZeroWhenNothingIsRelated() {
        assertThat(ClassificationMetrics.microF1(0).score(new double[] {0}, new double[][] {{0.9, 0.1}}))
                .isZero();
    }
}
