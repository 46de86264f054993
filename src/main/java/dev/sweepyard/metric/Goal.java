package dev.sweepyard.metric;

import java.util.Comparator;
import java.util.function.ToDoubleFunction;

/** Which way a metric improves. */
public enum Goal {
    MAXIMIZE,
    MINIMIZE;

    /** A score on a scale where higher is better. NaN lies below everything, so that it never ranks. */
    public double merit(double score) {
        if (!Double.isFinite(score)) {
            return Double.NEGATIVE_INFINITY;
        }
        return this == MAXIMIZE ? score : -score;
    }

    public boolean improves(double score, double best) {
        return merit(score) > merit(best);
    }

    public <T> Comparator<T> bestFirst(ToDoubleFunction<T> score) {
        return Comparator.<T>comparingDouble(item -> merit(score.applyAsDouble(item)))
                .reversed();
    }
}
