package dev.sweepyard.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import dev.sweepyard.metric.Metric;
import dev.sweepyard.metric.RegressionMetrics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WeightingTest {
    private static final Metric PEARSON = RegressionMetrics.PEARSON;

    static Stream<JsonNode> leastSquares() {
        return Fixtures.MATH.get("least_squares").valueStream();
    }

    @ParameterizedTest
    @MethodSource("leastSquares")
    void nnlsMatchesSciPy(JsonNode expected) {
        Panel panel = new Panel(
                Fixtures.doubles(expected.get("labels")),
                expected.get("members")
                        .valueStream()
                        .map(member -> Fixtures.column(Fixtures.doubles(member)))
                        .toList());
        assertThat(Weighting.METHODS.get("nnls").fit(panel, PEARSON))
                .containsExactly(Fixtures.doubles(expected.get("weights")), within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mean", "weighted", "greedy", "nnls"})
    void weightsAreNeverNegativeAndSumToOne(String method) {
        for (int seed = 0; seed < 30; seed++) {
            Panel some = noisy(seed, 3 + seed, 1 + seed % 5, 3);
            List<double[][]> members = new ArrayList<>(some.members());
            members.add(members.get(0));
            members.add(Fixtures.column(new double[some.rowCount()]));
            double[] weights = Weighting.METHODS
                    .get(method)
                    .fit(new Panel(some.labels(), members), seed % 2 == 0 ? PEARSON : RegressionMetrics.SQUARED_ERROR);
            assertThat(Arrays.stream(weights).min().orElseThrow()).isNotNegative();
            assertThat(Arrays.stream(weights).sum()).isCloseTo(1, within(1e-12));
        }
    }

    @Test
    void weightedFollowsTheScoresAndIgnoresAnInvertedMember() {
        Panel panel = new Panel(
                new double[] {1, 2, 3},
                List.of(Fixtures.column(1, 2, 3), Fixtures.column(1, 3, 2), Fixtures.column(3, 2, 1)));
        assertThat(Weighting.BY_SCORE.fit(panel, PEARSON))
                .containsExactly(new double[] {2.0 / 3, 1.0 / 3, 0}, within(1e-12));
    }

    @Test
    void greedyPairsMembersWhoseErrorsCancel() {
        Panel panel = new Panel(
                new double[] {1, 2, 3, 4},
                List.of(Fixtures.column(2, 1, 4, 3), Fixtures.column(4, 1, 1, 0), Fixtures.column(0, 3, 2, 5)));
        assertThat(new GreedySelection().fit(panel, RegressionMetrics.SQUARED_ERROR))
                .containsExactly(0.5, 0, 0.5);
    }

    @Test
    void crossFittingExposesWeightsThatOnlyFitNoise() {
        Panel panel = noisy(1, 40, 30, 20);
        Comparison comparison = compare(panel, "nnls");
        assertThat(comparison.crossFitted().score())
                .isLessThan(comparison.ensemble().score() - 0.1);
        Comparison unfitted = compare(panel, "mean");
        assertThat(unfitted.crossFitted()).isEqualTo(unfitted.ensemble());
    }

    @Test
    void intervalAgreesWithFishersAndTellsARealGain() {
        Comparison comparison = compare(noisy(2, 1000, 5, 1), "mean");
        double r = comparison.bestSingle().score();
        assertThat(comparison.bestSingle().high() - comparison.bestSingle().low())
                .isCloseTo(2 * 1.96 * (1 - r * r) / Math.sqrt(1000), withinPercentage(15));
        assertThat(comparison.gain().score()).isEqualTo(comparison.crossFitted().score() - r);
        assertThat(comparison.gain().low()).isPositive();
    }

    private static Comparison compare(Panel panel, String method) {
        Weighting weighting = Weighting.METHODS.get(method);
        return Comparison.of(panel, weighting, weighting.fit(panel, PEARSON), PEARSON);
    }

    private static Panel noisy(long seed, int rows, int members, double noise) {
        Random random = new Random(seed);
        double[] labels =
                DoubleStream.generate(random::nextGaussian).limit(rows).toArray();
        return new Panel(
                labels,
                Stream.generate(() -> Fixtures.column(Arrays.stream(labels)
                                .map(label -> label + noise * random.nextGaussian())
                                .toArray()))
                        .limit(members)
                        .toList());
    }
}
