package dev.sweepyard.ensemble;

import dev.sweepyard.metric.Metric;
import java.util.List;

/** Adds whichever member helps most, again and again and with replacement, and keeps the best blend seen. */
final class GreedySelection implements Weighting {
    private static final int ROUNDS = 25;

    @Override
    public double[] fit(Panel panel, Metric metric) {
        double[] votes = new double[panel.size()];
        double[] best = votes.clone();
        double bestScore = Double.NaN;
        double[][] blend = panel.members().get(0);
        for (int round = 1; round <= ROUNDS; round++) {
            double[] shares = {1 - 1.0 / round, 1.0 / round};
            int chosen = 0;
            double chosenScore = Double.NaN;
            for (int member = 0; member < panel.size(); member++) {
                double score = metric.score(
                        panel.labels(),
                        Panel.blend(List.of(blend, panel.members().get(member)), shares));
                if (metric.goal().improves(score, chosenScore)) {
                    chosen = member;
                    chosenScore = score;
                }
            }
            votes[chosen]++;
            blend = Panel.blend(List.of(blend, panel.members().get(chosen)), shares);
            if (metric.goal().improves(chosenScore, bestScore)) {
                best = votes.clone();
                bestScore = chosenScore;
            }
        }
        return Weighting.normalized(best);
    }
}
