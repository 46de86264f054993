package dev.sweepyard.metric;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleBiFunction;

/** A score of predictions [rows][outputs] against labels [rows], always over a whole split. */
public record Metric(String name, Goal goal, ToDoubleBiFunction<double[], double[][]> formula) {
    public static final String VALIDATION = "val_";
    public static final String TEST = "test_";

    public double score(double[] labels, double[][] predictions) {
        return formula.applyAsDouble(labels, predictions);
    }

    /** Scores by prefixed name. An undefined score, such as the correlation of a constant, is left out. */
    public static Map<String, Double> scoreAll(
            List<Metric> metrics, String prefix, double[] labels, double[][] predictions) {
        Map<String, Double> scores = new LinkedHashMap<>();
        for (Metric metric : metrics) {
            double score = metric.score(labels, predictions);
            if (Double.isFinite(score)) {
                scores.put(prefix + metric.name(), score);
            }
        }
        return scores;
    }
}
