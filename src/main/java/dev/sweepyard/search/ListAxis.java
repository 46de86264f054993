package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;

/** An axis of a few values. Numbers have an order; anything else is a category, equally far from every other. */
final class ListAxis implements Axis {
    /** Numbers compare by size, at any depth, so that 16 is 16.0. */
    private static final Comparator<JsonNode> SAME_VALUE =
            (a, b) -> ((a.isNumber() && b.isNumber()) ? a.asDouble() == b.asDouble() : a.equals(b)) ? 0 : 1;

    /** One value, with its chance of being drawn on any scale. */
    record Level(JsonNode value, double coordinate, double weight) {}

    private final List<Level> levels;
    private final double[] coordinates;
    private final boolean ordered;
    private final boolean weightsArePreferences;
    private final DoubleSummaryStatistics weights;
    private final Ruler ruler;

    /** The levels ascend by coordinate. If none is accepted all are kept, and the space refuses their points. */
    ListAxis(List<Level> all, Predicate<JsonNode> accepts, boolean ordered, boolean weightsArePreferences) {
        List<Level> accepted =
                all.stream().filter(level -> accepts.test(level.value())).toList();
        this.levels = accepted.isEmpty() ? all : accepted;
        this.ordered = ordered;
        this.weightsArePreferences = weightsArePreferences;
        coordinates = levels.stream().mapToDouble(Level::coordinate).toArray();
        weights = levels.stream().mapToDouble(Level::weight).summaryStatistics();
        ruler = new Ruler(
                levels.stream().mapToDouble(level -> level.value().asDouble()).toArray(), coordinates);
    }

    static ListAxis ofChoice(Distribution.Choice choice, Predicate<JsonNode> accepts) {
        Map<JsonNode, Double> weights = new LinkedHashMap<>();
        for (int i = 0; i < choice.values().size(); i++) {
            JsonNode value = choice.values().get(i);
            double weight = choice.probabilities().isEmpty()
                    ? 1
                    : choice.probabilities().get(i);
            if (weight > 0) {
                JsonNode first = weights.keySet().stream()
                        .filter(seen -> same(seen, value))
                        .findFirst()
                        .orElse(value);
                weights.merge(first, weight, Double::sum);
            }
        }
        List<Map.Entry<JsonNode, Double>> entries = new ArrayList<>(weights.entrySet());
        boolean ordered = entries.size() > 1 && weights.keySet().stream().allMatch(JsonNode::isNumber);
        if (ordered) {
            entries.sort(Comparator.comparingDouble(entry -> entry.getKey().asDouble()));
        }
        double[] places = ordered
                ? spaced(entries.stream()
                        .mapToDouble(entry -> entry.getKey().asDouble())
                        .toArray())
                : IntStream.range(0, entries.size()).asDoubleStream().toArray();
        List<Level> levels = IntStream.range(0, entries.size())
                .mapToObj(i -> new Level(
                        entries.get(i).getKey(), places[i], entries.get(i).getValue()))
                .toList();
        return new ListAxis(levels, accepts, ordered, true);
    }

    /**
     * Coordinates for ascending numbers: halfway between their ranks and a linear or log scale, whichever spaces them
     * more evenly. The ranks keep 0 and 0.001 apart in a list that goes on to 0.1.
     */
    private static double[] spaced(double[] numbers) {
        double[] ranks =
                stretched(IntStream.range(0, numbers.length).asDoubleStream().toArray());
        double[] linear = stretched(numbers);
        double[] log =
                numbers[0] > 0 ? stretched(Arrays.stream(numbers).map(Math::log).toArray()) : linear;
        double[] scale = MathArrays.distance(log, ranks) < MathArrays.distance(linear, ranks) ? log : linear;
        return MathArrays.scale(0.5, MathArrays.ebeAdd(ranks, scale));
    }

    private static double[] stretched(double[] ascending) {
        double width = ascending[ascending.length - 1] - ascending[0];
        return Arrays.stream(ascending).map(x -> (x - ascending[0]) / width).toArray();
    }

    private static boolean same(JsonNode a, JsonNode b) {
        return a.equals(SAME_VALUE, b);
    }

    double[] coordinates() {
        return coordinates.clone();
    }

    @Override
    public boolean ordered() {
        return ordered;
    }

    @Override
    public JsonNode value(double coordinate) {
        return levels.get(indexNear(coordinate)).value();
    }

    @Override
    public double coordinate(JsonNode value) {
        if (ordered) {
            return Ruler.measures(value) ? ruler.coordinate(value.asDouble()) : blank();
        }
        for (Level level : levels) {
            if (same(level.value(), value)) {
                return level.coordinate();
            }
        }
        return blank();
    }

    @Override
    public boolean contains(JsonNode value) {
        return same(value(coordinate(value)), value);
    }

    @Override
    public double nearest(double coordinate) {
        return coordinates[indexNear(coordinate)];
    }

    @Override
    public double draw(Random random) {
        double rest = random.nextDouble() * weights.getSum();
        int index = 0;
        while (index < levels.size() - 1 && rest >= levels.get(index).weight()) {
            rest -= levels.get(index++).weight();
        }
        return coordinates[index];
    }

    @Override
    public double[] moves(double coordinate, double step) {
        if (!ordered) {
            return coordinates();
        }
        int at = indexNear(coordinate);
        int below = Math.max(0, Math.min(at - 1, indexNear(coordinate - step)));
        int above = Math.min(levels.size() - 1, Math.max(at + 1, indexNear(coordinate + step)));
        return new double[] {coordinates[below], coordinates[above]};
    }

    @Override
    public double logPreference(double coordinate) {
        int index = Arrays.binarySearch(coordinates, coordinate);
        return weightsArePreferences && index >= 0 ? Math.log(levels.get(index).weight() / weights.getMax()) : 0;
    }

    private int indexNear(double coordinate) {
        int found = Arrays.binarySearch(coordinates, coordinate);
        if (found >= 0) {
            return found;
        }
        int above = Math.min(coordinates.length - 1, -found - 1);
        return above > 0 && coordinate - coordinates[above - 1] < coordinates[above] - coordinate ? above - 1 : above;
    }
}
