package dev.sweepyard.ensemble;

import dev.sweepyard.data.Folds;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.metric.Metric;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * An ensemble beside its best member, all on the same resamples of the validation rows.
 *
 * @param crossFitted the ensemble's score when no row helps to fit the weights that predict it
 * @param gain the cross-fitted score less the best member's; an interval that spans zero is noise
 */
public record Comparison(Estimate bestSingle, Estimate ensemble, Estimate crossFitted, Estimate gain) {

    private static final int RESAMPLES = 1000;

    public static Comparison of(Panel panel, Weighting weighting, double[] weights, Metric metric) {
        int best = IntStream.range(0, panel.size())
                .boxed()
                .min(metric.goal().bestFirst(member -> panel.score(metric, member)))
                .orElseThrow();
        Panel rivals = new Panel(
                panel.labels(),
                List.of(
                        panel.members().get(best),
                        Panel.blend(panel.members(), weights),
                        crossFit(panel, weighting, metric)));
        double[] scores = scores(rivals, metric);
        List<double[]> resampled = IntStream.range(0, RESAMPLES)
                .parallel()
                .mapToObj(draw -> Seeds.random(0, "bootstrap", draw)
                        .ints(panel.rowCount(), 0, panel.rowCount())
                        .toArray())
                .map(rows -> scores(rivals.select(rows), metric))
                .toList();
        IntFunction<Estimate> estimate = i -> Estimate.of(
                scores[i], resampled.stream().mapToDouble(draw -> draw[i]).toArray());
        return new Comparison(estimate.apply(0), estimate.apply(1), estimate.apply(2), estimate.apply(3));
    }

    /** In the order of this record's components. */
    private static double[] scores(Panel rivals, Metric metric) {
        double single = rivals.score(metric, 0);
        double crossFitted = rivals.score(metric, 2);
        return new double[] {single, rivals.score(metric, 1), crossFitted, crossFitted - single};
    }

    private static double[][] crossFit(Panel panel, Weighting weighting, Metric metric) {
        int rows = panel.rowCount();
        int[] folds = Folds.forCrossFitting(rows);
        double[][] predictions = new double[rows][];
        Arrays.stream(folds).distinct().forEach(fold -> {
            IntPredicate held = row -> folds[row] == fold;
            double[] weights = weighting.fit(
                    panel.select(IntStream.range(0, rows).filter(held.negate()).toArray()), metric);
            double[][] blend = Panel.blend(panel.members(), weights);
            IntStream.range(0, rows).filter(held).forEach(row -> predictions[row] = blend[row]);
        });
        return predictions;
    }
}
