package dev.sweepyard.metric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import dev.sweepyard.data.Labels;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RegressionMetricsTest {
    static Stream<JsonNode> cases() {
        return Fixtures.MATH.get("metrics").valueStream();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void matchSciPyAndScikitLearn(JsonNode expected) {
        Map<String, Double> scores =
                score(Fixtures.doubles(expected.get("labels")), Fixtures.doubles(expected.get("predictions")));
        assertThat(scores).hasSize(expected.get("scores").size());
        scores.forEach((name, score) -> assertThat(score)
                .as(name)
                .isCloseTo(expected.get("scores").get(name).asDouble(), within(1e-12)));
    }

    @Test
    void correlationsIgnoreScaleAndFollowSign() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            double[] labels = random.doubles(3 + random.nextInt(30)).toArray();
            double[] predictions = random.doubles(labels.length).toArray();
            double scale = random.nextGaussian();
            Map<String, Double> plain = score(labels, predictions);
            Map<String, Double> moved = score(
                    labels,
                    Arrays.stream(predictions).map(value -> scale * value + 3).toArray());
            for (String name : List.of("pearson", "spearman")) {
                assertThat(moved.get(name)).isCloseTo(Math.signum(scale) * plain.get(name), within(1e-9));
            }
        }
    }

    @Test
    void undefinedScoresAreLeftOutAndNeverRank() {
        assertThat(score(new double[] {1, 2, 3}, new double[] {2.1, 2.1, 2.1})).containsOnlyKeys("f1", "loss");
        assertThat(score(new double[] {1, 2, 3}, new double[] {1, Double.NaN, 3}))
                .isEmpty();
        assertThat(Stream.of(Double.NaN, -0.5, 0.2).sorted(Goal.MAXIMIZE.bestFirst(score -> score)))
                .containsExactly(0.2, -0.5, Double.NaN);
        assertThat(Stream.of(Double.NaN, 0.5, 0.2).sorted(Goal.MINIMIZE.bestFirst(score -> score)))
                .containsExactly(0.2, 0.5, Double.NaN);
    }

    private static Map<String, Double> score(double[] labels, double[] predictions) {
        return Metric.scoreAll(Fixtures.SIMILARITY.metrics(Labels.NONE), "", labels, Fixtures.column(predictions));
    }
}
