package dev.sweepyard.relation;

import dev.sweepyard.metric.ClassificationMetrics;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.relation.RowEvidence.Lambdas;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Finds the CoRE weights with the best micro-F1 on a grid from -2 to 2 in tenths. Ties go to the point nearest zero. */
final class LambdaSearch {
    private static final int REACH = 20;
    private static final int SIDE = 2 * REACH + 1;

    // Each [folds][grid points]: one pass over the rows serves the fit to any set of folds.
    private final long[][] correct;
    private final long[][] predictedAndGold;

    LambdaSearch(List<RowEvidence> rows, double[] gold, int[] folds) {
        int foldCount = Arrays.stream(folds).max().orElse(0) + 1;
        correct = new long[foldCount][SIDE * SIDE];
        predictedAndGold = new long[foldCount][SIDE * SIDE];
        for (int row = 0; row < rows.size(); row++) {
            for (int first = 0; first < SIDE; first++) {
                count(rows.get(row), (int) gold[row], first, folds[row]);
            }
        }
    }

    Lambdas best(IntPredicate folds) {
        int[] chosen = IntStream.range(0, correct.length).filter(folds).toArray();
        ToDoubleFunction<Integer> microF1 = point -> ClassificationMetrics.f1(
                Arrays.stream(chosen).mapToLong(fold -> correct[fold][point]).sum(),
                Arrays.stream(chosen)
                        .mapToLong(fold -> predictedAndGold[fold][point])
                        .sum());
        int best = IntStream.range(0, SIDE * SIDE)
                .boxed()
                .min(Goal.MAXIMIZE
                        .bestFirst(microF1)
                        .thenComparingDouble(point -> Math.hypot(value(point / SIDE), value(point % SIDE))))
                .orElseThrow();
        return new Lambdas(value(best / SIDE), value(best % SIDE));
    }

    /** The second weight only decides between the negative label and the best other one, which is so found once. */
    private void count(RowEvidence row, int gold, int first, int fold) {
        double[] scores = row.scores(new Lambdas(value(first), 0));
        int negative = row.negative();
        double negativeScore = Double.NEGATIVE_INFINITY;
        if (negative >= 0) {
            negativeScore = scores[negative];
            scores[negative] = Double.NEGATIVE_INFINITY;
        }
        int rival = ClassificationMetrics.argmax(scores);
        for (int second = 0; second < SIDE; second++) {
            double shifted = negativeScore + value(second);
            boolean related = scores[rival] > shifted || (scores[rival] == shifted && rival < negative);
            correct[fold][first * SIDE + second] += related && rival == gold ? 1 : 0;
            predictedAndGold[fold][first * SIDE + second] += (related ? 1 : 0) + (gold != negative ? 1 : 0);
        }
    }

    private static double value(int index) {
        return (index - REACH) / 10.0;
    }
}
