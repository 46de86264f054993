package dev.sweepyard.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.search.Dimension;
import dev.sweepyard.search.Distribution;
import dev.sweepyard.search.History;
import dev.sweepyard.search.RandomSearch;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values follow W&B's formulas, computed with SciPy. */
class DistributionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {min: 1, max: 4}                                             | 0     | 1
            {min: 1, max: 4}                                             | 0.25  | 1
            {min: 1, max: 4}                                             | 0.26  | 2
            {min: 1, max: 4}                                             | 0.5   | 2
            {min: 1, max: 4}                                             | 0.99  | 4
            {min: 1, max: 4.0}                                           | 0.5   | 2.5
            {values: [7, 8, 9]}                                          | 0.34  | 8
            {values: [7, 8, 9]}                                          | 0.2   | 7
            {values: [7, 8, 9]}                                          | 0.99  | 9
            {values: [7, 8, 9], probabilities: [.25, .25, .5]}           | 0.1   | 7
            {values: [7, 8, 9], probabilities: [.25, .25, .5]}           | 0.25  | 8
            {values: [7, 8, 9], probabilities: [.25, .25, .5]}           | 0.5   | 9
            {distribution: log_uniform_values, min: 1e-5, max: 1e-3}     | 0.25  | 3.16227766017e-5
            {distribution: inv_log_uniform_values, min: 1e-5, max: 1e-3} | 0.5   | 1e-4
            {distribution: log_uniform, min: -12, max: -8}               | 0.5   | 4.53999297625e-5
            {distribution: log_uniform_values, min: 1e-5, max: 1e-3}     | 0.5   | 1e-4
            {distribution: inv_log_uniform_values, min: 1e-5, max: 1e-3} | 0.25  | 3.16227766017e-5
            {distribution: log_uniform, min: 1e-5, max: 1e-3}            | 0.5   | 1.00050512753
            {distribution: inv_log_uniform, min: 1, max: 3}              | 0.25  | 0.0820849986239
            {distribution: q_uniform, min: 0, max: 8, q: 4}              | 0.25  | 0
            {distribution: q_uniform, min: 0, max: 8, q: 4}              | 0.75  | 8
            {distribution: q_uniform, min: 1, max: 9, q: 4}              | .0625 | 0
            {distribution: q_log_uniform_values, min: 32, max: 256, q: 8}| 0.5   | 88
            {distribution: normal, mu: 10, sigma: 2}                     | 0.975 | 13.9199279691
            {distribution: q_normal, mu: 10, sigma: 2}                   | 0.975 | 14
            {distribution: log_normal}                                   | 0.975 | 7.09907138423
            {distribution: beta, a: 2, b: 1}                             | 0.25  | 0.5
            """)
    void quantileIsWandbs(String spec, double u, double expected) {
        assertThat(parse(spec).quantile(u).asDouble()).isCloseTo(expected, within(1e-9 * expected));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{min: 1, max: 1}",
                "{min: 0, max: 8, q: 2}",
                "{values: [a, b, c], probabilities: [.3, .3, .3]}",
                "{values: []}",
                "{value: 1, values: [2]}",
                "{distribution: log_uniform_values, min: 0, max: 1}",
                "{distribution: categorical, values: [a], probabilities: [1]}"
            })
    void invalidSpecIsRefused(String spec) {
        assertThatThrownBy(() -> parse(spec)).isInstanceOf(BadInputException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            min: 0, max: 1, q: .25  | [0.0, 0.25, 0.5, 0.75]
            min: 1, max: 10, q: 4   | [1.0, 5.0, 9.0]
            min: .1, max: .4, q: .1 | [0.1, 0.2, 0.30000000000000004, 0.4]
            """)
    void quantizedGridIsWandbs(String spec, String values) {
        assertThat(parse("{distribution: q_uniform, " + spec + "}").gridValues().orElseThrow())
                .hasToString(values);
    }

    @Test
    void randomDrawsAreRepeatableIndependentAndInRange() {
        List<Dimension> space = List.of(
                axis("a", "{distribution: log_uniform_values, min: 1e-4, max: 1}"),
                axis("b", "{min: 0, max: 1}"),
                new Dimension("c", parse("{distribution: normal}"), value -> value.asDouble() > 0, point -> true));
        List<Map<String, JsonNode>> points = LongStream.range(0, 4000)
                .mapToObj(index ->
                        new RandomSearch(space, 1).propose(index, History.NONE).orElseThrow())
                .toList();

        assertThat(points.get(9))
                .isEqualTo(new RandomSearch(space, 1).propose(9, History.NONE).orElseThrow())
                .isNotEqualTo(
                        new RandomSearch(space, 2).propose(9, History.NONE).orElseThrow());
        assertThat(points)
                .allMatch(point -> point.get("a").asDouble() >= 1e-4
                        && point.get("a").asDouble() <= 1
                        && point.get("c").asDouble() > 0);
        assertThat(points.stream()
                        .filter(point -> point.get("a").asDouble() < 1e-2
                                && point.get("b").asInt() == 1)
                        .count())
                .isBetween(900L, 1100L);
    }

    private static Dimension axis(String name, String spec) {
        return new Dimension(name, parse(spec), value -> true, point -> true);
    }

    private static Distribution parse(String spec) {
        return DistributionParser.parse(YamlReader.read(TextFile.of("s.yaml", spec)));
    }
}
