package dev.sweepyard.train;

import dev.sweepyard.recipe.TrainingParameters;
import java.util.Arrays;

/** Loss weights that make rare labels count for more. */
public final class LabelWeighting {
    private LabelWeighting() {}

    /** Each row's weight, from how many rows share its class. The weights average 1. */
    public static double[] weights(int[] classes, TrainingParameters.LabelWeights kind) {
        double exponent = switch (kind) {
            case NONE -> 0;
            case INVERSE -> -1;
            case INVERSE_SQRT -> -0.5;
        };
        int[] counts = new int[Arrays.stream(classes).max().orElse(0) + 1];
        Arrays.stream(classes).forEach(index -> counts[index]++);
        double[] weights = Arrays.stream(classes)
                .mapToDouble(index -> Math.pow(counts[index], exponent))
                .toArray();
        double mean = Arrays.stream(weights).average().orElseThrow();
        return Arrays.stream(weights).map(weight -> weight / mean).toArray();
    }
}
