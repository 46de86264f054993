package dev.sweepyard.metric;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Metrics for a distribution over labels a row. Gold labels are indices. */
public final class ClassificationMetrics {
    public static final Metric AUPRC = new Metric("auprc", Goal.MAXIMIZE, ClassificationMetrics::meanAreaUnderCurve);
    public static final Metric ACCURACY = new Metric(
            "accuracy",
            Goal.MAXIMIZE,
            (labels, predictions) -> meanOver(labels, row -> argmax(predictions[row]) == labels[row] ? 1 : 0));
    // The floor is scikit-learn's. A constraint can give the gold label a probability of zero.
    public static final Metric CROSS_ENTROPY = new Metric(
            "loss",
            Goal.MINIMIZE,
            (labels, predictions) ->
                    meanOver(labels, row -> -Math.log(Math.max(Math.ulp(1.0), predictions[row][(int) labels[row]]))));

    private ClassificationMetrics() {}

    /** KLUE's: the negative label, or none if it is -1, counts neither as a prediction nor as gold. */
    public static Metric microF1(int negative) {
        return new Metric("micro_f1", Goal.MAXIMIZE, (labels, predictions) -> {
            long correct = 0;
            long predictedAndGold = 0;
            for (int row = 0; row < labels.length; row++) {
                int predicted = argmax(predictions[row]);
                correct += predicted != negative && predicted == labels[row] ? 1 : 0;
                predictedAndGold += (predicted != negative ? 1 : 0) + (labels[row] != negative ? 1 : 0);
            }
            return f1(correct, predictedAndGold);
        });
    }

    /** From 0 to 100. The second count is the predicted positives plus the gold ones. */
    public static double f1(long correct, long predictedAndGold) {
        return predictedAndGold == 0 ? 0 : 200.0 * correct / predictedAndGold;
    }

    /** The first of equal values wins. */
    public static int argmax(double[] values) {
        int best = 0;
        for (int i = 1; i < values.length; i++) {
            best = values[i] > values[best] ? i : best;
        }
        return best;
    }

    private static double meanOver(double[] labels, java.util.function.IntToDoubleFunction value) {
        return IntStream.range(0, labels.length).mapToDouble(value).average().orElse(Double.NaN);
    }

    /** Over the labels that have gold rows, the negative one included. */
    private static double meanAreaUnderCurve(double[] labels, double[][] predictions) {
        return 100
                * Arrays.stream(labels)
                        .distinct()
                        .sorted()
                        .map(label -> areaUnderCurve((int) label, labels, predictions))
                        .average()
                        .orElse(Double.NaN);
    }

    /** Trapezoids between precision-recall points. Recall moves only at a gold row's score, so only those are sorted. */
    private static double areaUnderCurve(int label, double[] labels, double[][] predictions) {
        double[] steps = IntStream.range(0, labels.length)
                .filter(row -> labels[row] == label)
                .mapToDouble(row -> predictions[row][label])
                .sorted()
                .distinct()
                .toArray();
        int[] goldAt = new int[steps.length];
        int[] rowsAt = new int[steps.length];
        int[] rowsJustAbove = new int[steps.length];
        for (int row = 0; row < labels.length; row++) {
            if (predictions[row][label] >= steps[0]) {
                int found = Arrays.binarySearch(steps, predictions[row][label]);
                if (found >= 0) {
                    rowsAt[found]++;
                    goldAt[found] += labels[row] == label ? 1 : 0;
                } else {
                    rowsJustAbove[-found - 2]++;
                }
            }
        }
        double area = 0;
        double hits = 0;
        double rows = 0;
        for (int step = steps.length - 1; step >= 0; step--) {
            rows += rowsJustAbove[step];
            double precisionBefore = rows == 0 ? 1 : hits / rows;
            hits += goldAt[step];
            rows += rowsAt[step];
            area += goldAt[step] * (precisionBefore + hits / rows) / 2;
        }
        return area / hits;
    }
}
