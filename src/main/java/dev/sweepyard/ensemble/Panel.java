package dev.sweepyard.ensemble;

import dev.sweepyard.metric.Metric;
import java.util.Arrays;
import java.util.List;

/** What an ensemble is fitted on: the labels [rows] and each member's predictions [members][rows][outputs]. */
public record Panel(double[] labels, List<double[][]> members) {
    public int size() {
        return members.size();
    }

    public int rowCount() {
        return labels.length;
    }

    public Panel select(int[] rows) {
        return new Panel(
                Arrays.stream(rows).mapToDouble(row -> labels[row]).toArray(),
                members.stream()
                        .map(member ->
                                Arrays.stream(rows).mapToObj(row -> member[row]).toArray(double[][]::new))
                        .toList());
    }

    public double score(Metric metric, int member) {
        return metric.score(labels, members.get(member));
    }

    /** The weighted sum of the members' predictions, [rows][outputs]. */
    public static double[][] blend(List<double[][]> members, double[] weights) {
        double[][] first = members.get(0);
        double[][] sum = new double[first.length][first[0].length];
        for (int member = 0; member < weights.length; member++) {
            double[][] predictions = members.get(member);
            for (int row = 0; row < sum.length; row++) {
                for (int output = 0; output < sum[row].length; output++) {
                    sum[row][output] += weights[member] * predictions[row][output];
                }
            }
        }
        return sum;
    }
}
