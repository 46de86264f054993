package dev.sweepyard.ensemble;

import com.google.common.collect.ImmutableMap;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.metric.Metric;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A rule that gives each member a weight: none negative, and summing to one. */
public interface Weighting {
    Weighting MEAN = (panel, metric) -> normalized(new double[panel.size()]);

    /** In proportion to each member's score, or to its inverse where lower is better. */
    Weighting BY_SCORE = (panel, metric) -> normalized(IntStream.range(0, panel.size())
            .mapToDouble(member -> panel.score(metric, member))
            .map(score -> metric.goal() == Goal.MAXIMIZE ? score : 1 / Math.max(score, 1e-12))
            .toArray());

    ImmutableMap<String, Weighting> METHODS = ImmutableMap.of(
            "mean", MEAN, "weighted", BY_SCORE, "greedy", new GreedySelection(), "nnls", new NonNegativeLeastSquares());

    double[] fit(Panel panel, Metric metric);

    static Weighting given(double[] weights) {
        return (panel, metric) -> normalized(weights);
    }

    /** Negative and undefined weights count as zero; if nothing is left, all members count alike. */
    static double[] normalized(double[] weights) {
        double[] clipped =
                Arrays.stream(weights).map(weight -> weight > 0 ? weight : 0).toArray();
        double total = Arrays.stream(clipped).sum();
        return Arrays.stream(clipped)
                .map(weight -> total > 0 ? weight / total : 1.0 / weights.length)
                .toArray();
    }
}
