package dev.sweepyard.metric;

import java.util.Arrays;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hipparchus.stat.correlation.PearsonsCorrelation;
import org.hipparchus.stat.ranking.NaturalRanking;

/** Metrics for one number a row. */
public final class RegressionMetrics {
    public static final Metric PEARSON = of("pearson", Goal.MAXIMIZE, RegressionMetrics::pearson);
    public static final Metric SPEARMAN = of("spearman", Goal.MAXIMIZE, RegressionMetrics::spearman);
    public static final Metric F1 = of("f1", Goal.MAXIMIZE, RegressionMetrics::paraphraseF1);
    public static final Metric SQUARED_ERROR = of("loss", Goal.MINIMIZE, RegressionMetrics::meanSquaredError);

    /** KLUE counts a pair as a paraphrase from this score up. */
    private static final double PARAPHRASE = 3.0;

    private RegressionMetrics() {}

    public static double[] onlyOutput(double[][] predictions) {
        return Arrays.stream(predictions).mapToDouble(row -> row[0]).toArray();
    }

    private static Metric of(String name, Goal goal, ToDoubleBiFunction<double[], double[]> formula) {
        return new Metric(name, goal, (labels, predictions) -> {
            double[] values = onlyOutput(predictions);
            return Arrays.stream(values).allMatch(Double::isFinite)
                    ? formula.applyAsDouble(labels, values)
                    : Double.NaN;
        });
    }

    private static double pearson(double[] labels, double[] predictions) {
        return labels.length < 2 ? Double.NaN : new PearsonsCorrelation().correlation(labels, predictions);
    }

    private static double spearman(double[] labels, double[] predictions) {
        NaturalRanking tiesAveraged = new NaturalRanking();
        return pearson(tiesAveraged.rank(labels), tiesAveraged.rank(predictions));
    }

    private static double paraphraseF1(double[] labels, double[] predictions) {
        long hits = IntStream.range(0, labels.length)
                .filter(i -> labels[i] >= PARAPHRASE && predictions[i] >= PARAPHRASE)
                .count();
        long positives = DoubleStream.concat(Arrays.stream(labels), Arrays.stream(predictions))
                .filter(value -> value >= PARAPHRASE)
                .count();
        return ClassificationMetrics.f1(hits, positives);
    }

    private static double meanSquaredError(double[] labels, double[] predictions) {
        return IntStream.range(0, labels.length)
                .mapToDouble(i -> Math.pow(predictions[i] - labels[i], 2))
                .average()
                .orElse(Double.NaN);
    }
}
