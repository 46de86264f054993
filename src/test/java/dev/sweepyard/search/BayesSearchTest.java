package dev.sweepyard.search;

import static dev.sweepyard.search.SimulatedSweep.axis;
import static dev.sweepyard.search.SimulatedSweep.choice;
import static dev.sweepyard.search.SimulatedSweep.number;
import static dev.sweepyard.search.SimulatedSweep.point;
import static dev.sweepyard.search.SimulatedSweep.text;
import static dev.sweepyard.search.SimulatedSweep.unit;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sweepyard.search.Observation.Outcome;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BayesSearchTest {
    private static SimulatedSweep square(long seed) {
        return new SimulatedSweep(seed, unit("x"), unit("y"), choice("model", "['small']"));
    }

    private static double distanceToPeak(Map<String, JsonNode> point) {
        return Math.hypot(number(point, "x") - 0.7, number(point, "y") - 0.2);
    }

    private static double hill(Map<String, JsonNode> point) {
        return -Math.pow(distanceToPeak(point), 2);
    }

    private static List<Map<String, JsonNode>> scattered(int count) {
        var search = new RandomSearch(List.of(unit("x"), unit("y")), 0);
        return LongStream.range(0, count)
                .mapToObj(i -> search.propose(i, History.NONE).orElseThrow())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void findsThePeakOfAMixedSpace(long seed) {
        var sweep = new SimulatedSweep(seed, unit("x"), unit("y"), unit("idle"), choice("loss", "['a', 'b', 'c']"));
        sweep.run(35, point -> hill(point) - (text(point, "loss").equals("b") ? 0 : 0.1));
        // Random search comes this close in about one sweep of thirty.
        assertThat(sweep.bestMerit()).isGreaterThan(-0.001);
    }

    @Test
    void findsAPeakInACorner() {
        var sweep = square(1);
        sweep.run(20, point -> number(point, "x") - number(point, "y"));
        assertThat(sweep.bestMerit()).isGreaterThan(0.99);
    }

    @Test
    void proposalDependsOnSeedIndexAndHistoryAlone() {
        var sweep = square(1);
        assertThat(sweep.run(10, BayesSearchTest::hill))
                .isEqualTo(square(1).run(10, BayesSearchTest::hill))
                .isNotEqualTo(square(2).run(10, BayesSearchTest::hill));
        var restarted = new BayesSearch(List.of(unit("x"), unit("y"), choice("model", "['small']")), 1);
        assertThat(restarted.propose(10, sweep)).isEqualTo(sweep.next());
    }

    @Test
    void finiteSpaceIsVisitedOnceAndThenEnds() {
        var sweep = new SimulatedSweep(
                1,
                choice("a", "[1, 2, 2.0]"),
                choice("b", "['rare', 'usual', 'never']", 1e-9, 1 - 1e-9, 0.0),
                axis("c", new Distribution.Integers(1, 3)),
                axis("d", new Distribution.Quantized(new Distribution.Curve(u -> u, true), 0.5, true)));
        assertThat(sweep.run(100, point -> number(point, "c")))
                .hasSize(2 * 2 * 3 * 3)
                .doesNotHaveDuplicates();
    }

    @Test
    void spaceOfConstantsHasOnePoint() {
        assertThat(new SimulatedSweep(1, choice("a", "[1]")).start(3)).containsExactly(point("{'a': 1}"));
    }

    @Test
    void lastPointOfASpaceTooLongToListIsFound() {
        var search = new BayesSearch(List.of(axis("n", new Distribution.Integers(1, 600))), 1);
        for (int left : new int[] {417, 0}) {
            History history = new History() {
                @Override
                public List<Observation> observations() {
                    return List.of();
                }

                @Override
                public boolean isNew(Map<String, JsonNode> point) {
                    return number(point, "n") == left;
                }
            };
            assertThat(search.propose(0, history)
                            .map(point -> number(point, "n"))
                            .orElse(0.0))
                    .isEqualTo(left);
        }
    }

    @Test
    void valuesThatAParameterRefusesAreNeverProposed() {
        var sweep = new SimulatedSweep(
                1,
                new Dimension("x", unit("").distribution(), value -> value.asDouble() < 0.5, point -> true),
                new Dimension("n", new Distribution.Integers(0, 5), value -> value.asInt() % 2 == 0, point -> true));
        assertThat(sweep.run(20, point -> number(point, "x") + number(point, "n")))
                .hasSize(20)
                .allMatch(point -> number(point, "x") < 0.5 && number(point, "n") % 2 == 0);
    }

    @Test
    void probabilitiesGuideTheSearchUntilScoresOverruleThem() {
        Dimension weighted = choice("loss", "['usual', 'rare']", 0.9, 0.1);
        assertThat(new SimulatedSweep(1, unit("x"), weighted).start(40))
                .filteredOn(point -> text(point, "loss").equals("rare"))
                .hasSizeBetween(1, 10);
        var sweep = new SimulatedSweep(1, unit("x"), unit("y"), weighted);
        sweep.run(30, point -> hill(point) + (text(point, "loss").equals("rare") ? 0.2 : 0));
        assertThat(sweep.bestMerit()).isGreaterThan(0.19);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void trialsThatRunTogetherKeepApart(long seed) {
        var sweep = square(seed);
        sweep.run(8, BayesSearchTest::hill);
        List<Map<String, JsonNode>> batch = sweep.start(4);
        for (int i = 0; i < 4; i++) {
            for (int j = 0; j < i; j++) {
                double across = number(batch.get(i), "x") - number(batch.get(j), "x");
                double along = number(batch.get(i), "y") - number(batch.get(j), "y");
                assertThat(Math.hypot(across, along)).isGreaterThan(0.03);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, Double.NEGATIVE_INFINITY, -20, -1e30})
    void peakBesideACliffIsFound(double collapsed) {
        var sweep = square(1);
        var points = sweep.run(30, point -> number(point, "x") > 0.75 ? collapsed : hill(point));
        assertThat(sweep.bestMerit()).isGreaterThan(-0.001);
        assertThat(points).filteredOn(point -> number(point, "x") > 0.75).hasSizeLessThan(10);
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, 0.5})
    void searchGoesOnWhenEveryTrialEndsAlike(double merit) {
        assertThat(square(1).run(20, point -> merit)).hasSize(20).doesNotHaveDuplicates();
    }

    @Test
    void extremeMeritsAreSurvived() {
        var sweep = square(1);
        sweep.run(12, point -> number(point, "x") > 0.5 ? Double.MAX_VALUE : -Double.MAX_VALUE);
        assertThat(sweep.next()).isPresent();
    }

    @Test
    void stoppedTrialsPointTheWay() {
        var sweep = square(1);
        for (var point : scattered(40)) {
            boolean finished = number(point, "y") > 0.8;
            if (distanceToPeak(point) > 0.15) {
                sweep.inherit(point, finished ? Outcome.FINISHED : Outcome.STOPPED, hill(point) - (finished ? 0 : 0.1));
            }
        }
        assertThat(distanceToPeak(sweep.next().orElseThrow())).isLessThan(0.15);
    }

    @Test
    void inactiveParametersAreLeftOutAndActiveOnesTuned() {
        Predicate<Map<String, JsonNode>> huber = point -> text(point, "loss").equals("huber");
        Dimension loss = choice("loss", "['mse', 'huber', 'l1']");
        var sweep = new SimulatedSweep(
                1, loss, unit("x"), new Dimension("y", unit("").distribution(), value -> true, huber));
        assertThat(sweep.run(
                        30, point -> huber.test(point) ? hill(point) : -0.1 - Math.pow(number(point, "x") - 0.6, 2)))
                .allMatch(point -> point.containsKey("y") == huber.test(point));
        assertThat(sweep.bestMerit()).isGreaterThan(-0.001);

        var finite = new SimulatedSweep(
                1, loss, new Dimension("delta", new Distribution.Integers(1, 6), value -> true, huber));
        assertThat(finite.run(30, Map::size)).hasSize(2 + 6);
    }

    @ParameterizedTest
    @CsvSource({"small, 0", "large, 50", "tiny, -50"})
    void earlierSweepGivesAHeadStartWhateverItsLevel(String model, double level) {
        var sweep = square(1);
        for (var point : scattered(30)) {
            var earlier = new TreeMap<>(point);
            earlier.put("model", TextNode.valueOf(model));
            earlier.put("dropped_since", IntNode.valueOf(3));
            sweep.inherit(earlier, Outcome.FINISHED, level + hill(point));
        }
        assertThat(distanceToPeak(sweep.run(1, BayesSearchTest::hill).get(0))).isLessThan(0.1);
        sweep.run(9, BayesSearchTest::hill);
        assertThat(sweep.observations().subList(30, 40)).anyMatch(trial -> trial.merit() > -0.001);
    }

    @Test
    void pointsOfAnEarlierSweepAreStillNew() {
        var sweep = new SimulatedSweep(1, axis("n", new Distribution.Integers(1, 30)));
        IntStream.rangeClosed(1, 30)
                .forEach(n -> sweep.inherit(point("{'n': " + n + ".0}"), Outcome.FINISHED, -Math.pow(n - 12, 2)));
        var points = sweep.run(40, point -> -Math.pow(number(point, "n") - 12, 2));
        assertThat(points).hasSize(30);
        assertThat(number(points.get(0), "n")).isBetween(11.0, 13.0);
    }

    @ParameterizedTest
    @EnumSource(Outcome.class)
    void strayObservationsDoNotKeepTheSearchFromThePeak(Outcome outcome) {
        var sweep = square(1);
        Stream.of(
                        "{}",
                        "{'x': 1e300}",
                        "{'x': 'auto', 'y': null}",
                        "{'x': -4, 'y': [1]}",
                        "{'z': 1}",
                        "{'model': 7}",
                        "{}")
                .forEach(point -> sweep.inherit(point(point), outcome, -0.3));
        assertThat(sweep.run(25, BayesSearchTest::hill)).anyMatch(point -> distanceToPeak(point) < 0.03);
    }

    @Test
    void longHistoryIsThinnedWithoutLosingThePeak() {
        var sweep = square(1);
        scattered(1000).forEach(point -> sweep.inherit(point, Outcome.FINISHED, hill(point)));
        assertThat(distanceToPeak(sweep.next().orElseThrow())).isLessThan(0.03);
    }
}
