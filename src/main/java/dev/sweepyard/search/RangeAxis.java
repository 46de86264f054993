package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** An axis of very many numbers. A coordinate is the uniform number whose quantile the value is. */
final class RangeAxis implements Axis {
    /** The share that is left out at each end of an unbounded curve, where the model would otherwise run off. */
    private static final double TAIL = 0.002;

    private static final int MARKS = 256;
    private static final int LONGEST_LIST = 256;
    private static final double FINEST_STEP = 0x1p-16;
    private static final int REDRAWS = 100;

    private final Distribution distribution;
    private final Predicate<JsonNode> accepts;
    private final double tail;
    private final boolean descending;
    private final Ruler ruler;

    RangeAxis(Distribution distribution, Predicate<JsonNode> accepts) {
        this.distribution = distribution;
        this.accepts = accepts;
        tail = distribution.landmarks().size() == 1 ? TAIL : 0;
        descending = distribution.quantile(tail).asDouble()
                > distribution.quantile(1 - tail).asDouble();
        double[] marks = IntStream.rangeClosed(0, MARKS)
                .mapToDouble(i -> (double) i / MARKS)
                .toArray();
        // Where the value moves in steps, several marks may share one. The first of them stands for it.
        TreeMap<Double, Double> byNumber = new TreeMap<>();
        Arrays.stream(marks).forEach(mark -> byNumber.putIfAbsent(number(mark), mark));
        ruler = new Ruler(Doubles.toArray(byNumber.keySet()), Doubles.toArray(byNumber.values()));
    }

    /** The same axis as a list, if it moves in steps and they are few. */
    Optional<ListAxis> asList() {
        double step = distribution instanceof Distribution.Quantized quantized ? quantized.q() : 1;
        if (distribution instanceof Distribution.Curve || (number(1) - number(0)) / step > LONGEST_LIST) {
            return Optional.empty();
        }
        List<Double> edges = new ArrayList<>(List.of(0.0));
        List<JsonNode> values = new ArrayList<>(List.of(value(0)));
        findSteps(0, 1, edges, values);
        edges.add(1.0);
        List<ListAxis.Level> levels = IntStream.range(0, values.size())
                .mapToObj(i -> new ListAxis.Level(
                        values.get(i), (edges.get(i) + edges.get(i + 1)) / 2, edges.get(i + 1) - edges.get(i)))
                .toList();
        return Optional.of(new ListAxis(levels, accepts, true, false));
    }

    /** Bisects for each coordinate between two at which the value changes, and adds it with the new value. */
    private void findSteps(double from, double to, List<Double> edges, List<JsonNode> values) {
        JsonNode last = value(to);
        if (last.equals(values.get(values.size() - 1))) {
            return;
        }
        double middle = (from + to) / 2;
        if (to - from <= FINEST_STEP) {
            edges.add(middle);
            values.add(last);
        } else {
            findSteps(from, middle, edges, values);
            findSteps(middle, to, edges, values);
        }
    }

    @Override
    public boolean ordered() {
        return true;
    }

    @Override
    public JsonNode value(double coordinate) {
        double u = descending ? 1 - coordinate : coordinate;
        return distribution.quantile(tail + u * (1 - 2 * tail));
    }

    @Override
    public double coordinate(JsonNode value) {
        return Ruler.measures(value) ? ruler.coordinate(value.asDouble()) : blank();
    }

    @Override
    public boolean contains(JsonNode value) {
        return Ruler.measures(value) && Math.abs(coordinate(value) - 0.5) <= 0.5 + FINEST_STEP;
    }

    @Override
    public double nearest(double coordinate) {
        return Math.max(0, Math.min(1, coordinate));
    }

    @Override
    public double draw(Random random) {
        double coordinate = random.nextDouble();
        for (int i = 0; i < REDRAWS && !accepts.test(value(coordinate)); i++) {
            coordinate = random.nextDouble();
        }
        return coordinate;
    }

    @Override
    public double[] moves(double coordinate, double step) {
        return new double[] {nearest(coordinate - step), nearest(coordinate + step)};
    }

    @Override
    public double logPreference(double coordinate) {
        return 0;
    }

    private double number(double coordinate) {
        return value(coordinate).asDouble();
    }
}
