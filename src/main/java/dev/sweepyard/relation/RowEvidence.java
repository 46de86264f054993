package dev.sweepyard.relation;

import dev.sweepyard.metric.ClassificationMetrics;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * What a row's final prediction is made from.
 *
 * @param raw the model's distribution
 * @param entitiesAlone its distribution without the sentence
 * @param negative the negative label, or -1
 */
record RowEvidence(double[] raw, double[] entitiesAlone, BitSet allowed, int negative) {
    /** CoRE's weights: of the prediction from the entities alone, and of the negative label. */
    record Lambdas(double entity, double negative) {
        static final Lambdas ZERO = new Lambdas(0, 0);
    }

    /** CoRE's score (Wang et al., 2022), and minus infinity for a label that is not allowed. */
    double[] scores(Lambdas lambdas) {
        double[] scores = new double[raw.length];
        Arrays.setAll(
                scores,
                label -> allowed.get(label)
                        ? raw[label]
                                + lambdas.entity() * entitiesAlone[label]
                                + (label == negative ? lambdas.negative() : 0)
                        : Double.NEGATIVE_INFINITY);
        return scores;
    }

    /** The scores clipped at zero and renormalised. If none is positive, the highest takes all. */
    double[] distribution(Lambdas lambdas) {
        double[] scores = scores(lambdas);
        int best = ClassificationMetrics.argmax(scores);
        double total = Arrays.stream(scores).filter(score -> score > 0).sum();
        return IntStream.range(0, scores.length)
                .mapToDouble(label -> total > 0 ? Math.max(0, scores[label]) / total : label == best ? 1 : 0)
                .toArray();
    }
}
