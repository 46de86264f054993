package dev.sweepyard.search;

import static dev.sweepyard.search.SimulatedSweep.axis;
import static dev.sweepyard.search.SimulatedSweep.choice;
import static dev.sweepyard.search.SimulatedSweep.json;
import static dev.sweepyard.search.SimulatedSweep.point;
import static dev.sweepyard.search.SimulatedSweep.text;
import static dev.sweepyard.search.SimulatedSweep.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;
import org.hipparchus.distribution.continuous.BetaDistribution;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
    static Stream<Distribution> distributions() {
        var log = new Distribution.Curve(u -> Math.pow(1e4, u), true);
        var normal = new Distribution.Curve(new NormalDistribution(10, 2)::inverseCumulativeProbability, false);
        return Stream.of(
                log,
                normal,
                new Distribution.Curve(u -> Math.exp(-u), true),
                new Distribution.Curve(new BetaDistribution(2, 5)::inverseCumulativeProbability, false),
                new Distribution.Integers(-3, 4),
                new Distribution.Integers(0, 1_000_000_000_000L),
                new Distribution.Quantized(log, 1, false),
                new Distribution.Quantized(log, 500, false),
                new Distribution.Quantized(normal, 0.5, false));
    }

    @ParameterizedTest
    @MethodSource("distributions")
    void valueComesBackFromItsCoordinate(Distribution distribution) {
        Axis axis = Axis.of(axis("x", distribution));
        for (double u = 0.02; u < 1; u += 0.07) {
            JsonNode value = distribution.quantile(u);
            assertThat(axis.contains(value)).isTrue();
            assertThat(axis.value(axis.coordinate(value)).asDouble()).isCloseTo(value.asDouble(), withinPercentage(2));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {"[64, 8, 32, 16]|16", "[0.3, 0, 0.1, 0.2]|0.1", "[1e-5, 1e-4, 1e-3, 1e-2]|1e-4"})
    void numbersAreSortedAndSpacedOnTheirOwnScale(String values, String second) {
        assertThat(Axis.of(choice("x", values)).coordinate(json(second))).isCloseTo(1 / 3.0, within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[true, false]", "['a', 'b']", "[[1, 2], [3]]", "[0, null]", "[1, 'auto']"})
    void otherValuesAreDistinctAndUnordered(String values) {
        Axis axis = Axis.of(choice("x", values));
        assertThat(axis.ordered()).isFalse();
        assertThat(json(values).valueStream().map(axis::coordinate)).containsExactly(0.0, 1.0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'model': 'a', 'batch': 16.0, 'loss': 'huber', 'delta': 0.25} | INSIDE          | 0   | 1  | 0.25
            {'batch': 32, 'loss': 'mse', 'extra': 1}                      | INSIDE          | 1   | 0  | 0.5
            {'batch': 32, 'loss': 'mse', 'delta': 7}                      | INSIDE          | 1   | 0  | 0.5
            {'batch': 24, 'loss': 'huber', 'delta': 1.25}                 | OUTSIDE         | 0.5 | 1  | 1.25
            {'batch': 1e9, 'loss': 'l1'}                                  | OUTSIDE         | 1.5 | -1 | 0.5
            {'batch': 'auto', 'loss': 'huber', 'delta': [1]}              | OUTSIDE         | 0.5 | 1  | 0.5
            {}                                                            | OUTSIDE         | 0.5 | -1 | 0.5
            {'model': 'b', 'batch': 16, 'loss': 'mse'}                    | OTHER_CONSTANTS | 0   | 0  | 0.5
            """)
    void anyPointFindsItsPlace(String point, Evidence.Origin origin, double batch, double loss, double delta) {
        var encoding = new Encoding(List.of(
                choice("model", "['a']"),
                choice("batch", "[16, 32]"),
                choice("loss", "['mse', 'huber']"),
                new Dimension(
                        "delta",
                        unit("").distribution(),
                        value -> true,
                        at -> text(at, "loss").equals("huber"))));
        Evidence evidence = encoding.encode(new Observation(point(point), Observation.Outcome.FINISHED, 1));
        assertThat(evidence.origin()).isEqualTo(origin);
        assertThat(evidence.features()).containsExactly(new double[] {batch, loss, delta}, within(1e-9));
    }
}
