package dev.sweepyard.similarity;

import dev.sweepyard.recipe.SimilarityDefinition;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/** Loss weights that make rare labels count for more. */
final class LabelWeighting {
    private static final int BINS = 10;

    private LabelWeighting() {}

    /** A label's frequency is that of its tenth of the label range. The weights average 1. */
    static double[] weights(double[] labels, SimilarityDefinition.LabelWeights kind) {
        double exponent = switch (kind) {
            case NONE -> 0;
            case INVERSE -> -1;
            case INVERSE_SQRT -> -0.5;
        };
        DoubleSummaryStatistics range = Arrays.stream(labels).summaryStatistics();
        int[] bins = Arrays.stream(labels)
                .mapToInt(label ->
                        Math.min(BINS - 1, (int) (BINS * (label - range.getMin()) / (range.getMax() - range.getMin()))))
                .toArray();
        int[] counts = new int[BINS];
        Arrays.stream(bins).forEach(bin -> counts[bin]++);
        double[] weights = Arrays.stream(bins)
                .mapToDouble(bin -> Math.pow(counts[bin], exponent))
                .toArray();
        double mean = Arrays.stream(weights).average().orElseThrow();
        return Arrays.stream(weights).map(weight -> weight / mean).toArray();
    }
}
