package dev.sweepyard.ui;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sweepyard.metric.RegressionMetrics;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hipparchus.stat.ranking.NaturalRanking;
import org.jspecify.annotations.Nullable;

/**
 * How much one parameter matters to a sweep's scores. Everything is done on ranks, so that neither a logarithmic range
 * nor one ruined trial distorts it.
 *
 * @param importance its share of what a forest explains
 * @param correlation Spearman's with the score: of its value if that is a number, and else of having the best value
 * @param bestValue of a parameter that is no number, the value whose trials rank best on average
 */
public record Influence(
        String parameter,
        double importance,
        @Nullable Double correlation,
        @Nullable JsonNode bestValue) {
    private static final int MIN_TRIALS = 4;

    /** The most important first. There are none while there are too few trials. */
    static List<Influence> of(
            List<String> parameters, List<Map<String, JsonNode>> trials, double[] scores, boolean maximize) {
        if (trials.size() < MIN_TRIALS) {
            return List.of();
        }
        double[] ranks = new NaturalRanking().rank(scores);
        List<List<JsonNode>> columns = parameters.stream()
                .map(name -> trials.stream()
                        .map(trial -> trial.getOrDefault(name, NullNode.getInstance()))
                        .toList())
                .toList();
        double[] importances =
                Forest.importances(columns.stream().map(Influence::feature).toList(), ranks);
        return IntStream.range(0, parameters.size())
                .mapToObj(i -> one(parameters.get(i), importances[i], columns.get(i), ranks, maximize))
                .sorted(Comparator.comparingDouble(Influence::importance).reversed())
                .toList();
    }

    private static Influence one(
            String parameter, double importance, List<JsonNode> values, double[] ranks, boolean maximize) {
        if (isNumeric(values)) {
            Double correlation = correlation(
                    ranks,
                    row -> values.get(row).isNumber(),
                    row -> values.get(row).asDouble());
            return new Influence(parameter, importance, correlation, null);
        }
        Map<JsonNode, Double> merits = IntStream.range(0, ranks.length)
                .boxed()
                .collect(Collectors.groupingBy(
                        values::get, Collectors.averagingDouble(row -> maximize ? ranks[row] : -ranks[row])));
        JsonNode best =
                Collections.max(merits.entrySet(), Map.Entry.comparingByValue()).getKey();
        Double correlation =
                correlation(ranks, row -> true, row -> values.get(row).equals(best) ? 1 : 0);
        return new Influence(parameter, importance, correlation, best);
    }

    private static @Nullable Double correlation(double[] ranks, IntPredicate counts, IntToDoubleFunction value) {
        int[] rows = IntStream.range(0, ranks.length).filter(counts).toArray();
        if (rows.length < 2) {
            return null;
        }
        double found = RegressionMetrics.SPEARMAN.score(
                Arrays.stream(rows).mapToDouble(row -> ranks[row]).toArray(),
                Arrays.stream(rows)
                        .mapToObj(row -> new double[] {value.applyAsDouble(row)})
                        .toArray(double[][]::new));
        return Double.isFinite(found) ? found : null;
    }

    /** A trial that lacks a number counts as having the lowest. */
    private static Forest.Feature feature(List<JsonNode> values) {
        if (isNumeric(values)) {
            return new Forest.Feature(
                    values.stream()
                            .mapToDouble(value -> value.asDouble(Double.NEGATIVE_INFINITY))
                            .toArray(),
                    true);
        }
        Map<JsonNode, Integer> codes = new HashMap<>();
        values.forEach(value -> codes.putIfAbsent(value, codes.size()));
        return new Forest.Feature(values.stream().mapToDouble(codes::get).toArray(), false);
    }

    private static boolean isNumeric(List<JsonNode> values) {
        return values.stream().allMatch(value -> value.isNumber() || value.isNull());
    }
}
