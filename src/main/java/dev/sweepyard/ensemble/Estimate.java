package dev.sweepyard.ensemble;

import org.hipparchus.stat.descriptive.rank.Percentile;
import org.jspecify.annotations.Nullable;

/** A score with its 95% bootstrap interval. A part is null where the metric is undefined. */
public record Estimate(
        @Nullable Double score,
        @Nullable Double low,
        @Nullable Double high) {
    static Estimate of(double score, double[] resampled) {
        // The library skips NaN, which a resample of equal labels gives.
        Percentile percentile = new Percentile().withEstimationType(Percentile.EstimationType.R_7);
        return new Estimate(
                finite(score),
                finite(percentile.evaluate(resampled, 2.5)),
                finite(percentile.evaluate(resampled, 97.5)));
    }

    private static @Nullable Double finite(double value) {
        return Double.isFinite(value) ? value : null;
    }
}
