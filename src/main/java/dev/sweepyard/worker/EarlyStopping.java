package dev.sweepyard.worker;

import dev.sweepyard.metric.Metric;
import dev.sweepyard.search.Hyperband;
import dev.sweepyard.store.Lease;
import dev.sweepyard.store.Rungs;
import dev.sweepyard.sweep.MetricChoice;
import dev.sweepyard.train.Progress;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Follows one run's fine-tuning curve, live or replayed, and ends the run if Hyperband finds it lagging. */
final class EarlyStopping {
    /** Epochs add up over stages, with rounding. */
    private static final double SLACK = 1e-9;

    /** The run has been recorded as stopped. */
    static final class StoppedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        StoppedException(String reason) {
            super(reason);
        }
    }

    private final Hyperband hyperband;
    private final MetricChoice metric;
    private final Lease lease;
    private final Rungs rungs;
    private final Ledger ledger;
    private double epochsBefore;
    private double epochsInStage;
    private int rung;
    private double meritAtRung;
    private double bestMerit = Double.NEGATIVE_INFINITY;
    private Map<String, Double> bestMetrics = Map.of();

    EarlyStopping(Hyperband hyperband, MetricChoice metric, Lease lease, Rungs rungs, Ledger ledger) {
        this.hyperband = hyperband;
        this.metric = metric;
        this.lease = lease;
        this.rungs = rungs;
        this.ledger = ledger;
    }

    void stageEnded() {
        epochsBefore += epochsInStage;
        epochsInStage = 0;
    }

    /** Every report is judged, not only evaluations: runs that arrive later can raise the bar of a rung already passed. */
    void hear(Progress progress, Map<String, Double> metrics, boolean lastStage) {
        epochsInStage = progress.epoch();
        if (metrics.keySet().stream().anyMatch(name -> name.startsWith(Metric.VALIDATION))) {
            evaluated(metrics);
        }
        // At its last step, stopping would save nothing.
        if (rung > 0 && !(lastStage && progress.step() == progress.steps())) {
            judge();
        }
    }

    private void evaluated(Map<String, Double> metrics) {
        double merit = metric.goal().merit(metrics.getOrDefault(metric.name(), Double.NaN));
        if (merit > bestMerit) {
            bestMerit = merit;
            bestMetrics = Map.copyOf(
                    com.google.common.collect.Maps.filterKeys(metrics, name -> name.startsWith(Metric.VALIDATION)));
        }
        for (int next : hyperband.rungs()) {
            if (next > rung && next <= epochsBefore + epochsInStage + SLACK) {
                if (Double.isFinite(merit)) {
                    rungs.record(lease, next, merit);
                }
                rung = next;
                meritAtRung = merit;
            }
        }
    }

    private void judge() {
        List<Double> merits = rungs.merits(lease.run(), rung);
        double own = hyperband.strict() ? meritAtRung : bestMerit;
        if (!merits.isEmpty() && own < hyperband.threshold(merits)) {
            String reason = "At the rung of epoch %d, its %s%s was %s, and the bar among %d runs was %s."
                    .formatted(
                            rung,
                            hyperband.strict() ? "" : "best ",
                            metric.name(),
                            score(own),
                            merits.size(),
                            score(hyperband.threshold(merits)));
            if (ledger.stop(lease, reason, bestMetrics)) {
                throw new StoppedException(reason);
            }
        }
    }

    /** A merit is the score or its negative, so the same map leads back. */
    private String score(double merit) {
        return Double.isFinite(merit)
                ? String.format(Locale.ROOT, "%.4f", metric.goal().merit(merit))
                : "undefined";
    }
}
