package dev.sweepyard.search;

import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * W&B's Hyperband: one ladder of rungs, at each of which a run must be among the best 1/eta of those that got there.
 *
 * @param rungs in iterations, ascending
 * @param strict whether a run is judged by its value at the rung, and not by its best so far
 */
public record Hyperband(List<Integer> rungs, double eta, boolean strict) {
    private static final int MAX_RUNGS = 100;

    public static List<Integer> rungsUpFrom(int minIterations, double eta) {
        return IntStream.range(0, MAX_RUNGS)
                .mapToDouble(k -> minIterations * Math.pow(eta, k))
                .filter(rung -> rung < Integer.MAX_VALUE)
                .mapToObj(rung -> (int) rung)
                .toList();
    }

    /** The maximum itself is no rung. */
    public static List<Integer> rungsDownFrom(int maxIterations, int count, double eta) {
        return DoubleStream.iterate(maxIterations / eta, rung -> rung >= 1, rung -> rung / eta)
                .limit(count)
                .mapToObj(rung -> (int) rung)
                .sorted()
                .toList();
    }

    /** The least merit that goes on, given those of all the runs at a rung. There is at least one. */
    public double threshold(List<Double> merits) {
        return merits.stream().sorted(Comparator.reverseOrder()).toList().get((int) (merits.size() / eta));
    }
}
