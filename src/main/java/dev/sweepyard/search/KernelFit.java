package dev.sweepyard.search;

import com.google.common.primitives.Booleans;
import java.util.ArrayList;
import java.util.List;

/** Finds the most probable hyperparameters for samples of about unit variance. */
final class KernelFit {
    /** A normal prior on a log. With ten trials, the likelihood alone would pick extremes. */
    private record Prior(double centre, double spread) {
        static Prior around(double value, double spread) {
            return new Prior(Math.log(value), spread);
        }

        double logDensity(double log) {
            return slope(log) * (log - centre) / 2;
        }

        double slope(double log) {
            return (centre - log) / (spread * spread);
        }

        double withinReach(double log) {
            return Math.max(centre - REACH * spread, Math.min(centre + REACH * spread, log));
        }
    }

    private static final Prior SIGNAL = Prior.around(2, 1);
    private static final Prior NOISE = Prior.around(0.01, 1.5);
    private static final Prior ROUGH_NOISE = Prior.around(0.1, 1);
    private static final Prior ORDERED_LENGTH = Prior.around(0.8, 0.8);
    private static final Prior CATEGORY_LENGTH = Prior.around(1.2, 0.8);
    /** How many spreads a hyperparameter may stray. Scores that are all equal would drive it without end. */
    private static final double REACH = 5;

    private static final int STEPS = 20;
    private static final double FIRST_STEP = 0.3;
    private static final double GROWTH = 1.2;

    private KernelFit() {}

    /** Climbs by resilient propagation, which needs only the signs of the gradient and so no line search. */
    static Kernel fit(List<Axis> axes, List<Sample> samples) {
        boolean[] ordered = Booleans.toArray(axes.stream().map(Axis::ordered).toList());
        List<Prior> priors = new ArrayList<>(List.of(SIGNAL, NOISE, ROUGH_NOISE));
        axes.forEach(axis -> priors.add(axis.ordered() ? ORDERED_LENGTH : CATEGORY_LENGTH));
        double[] logs = priors.stream().mapToDouble(Prior::centre).toArray();
        double[] steps = priors.stream().mapToDouble(prior -> FIRST_STEP).toArray();
        double[] lastSigns = new double[logs.length];
        Kernel best = new Kernel(ordered, logs);
        double bestPosterior = Double.NEGATIVE_INFINITY;
        for (int step = 0; step < STEPS; step++) {
            Kernel kernel = new Kernel(ordered, logs);
            GaussianProcess process = new GaussianProcess(kernel, samples);
            double logPosterior = process.logLikelihood();
            double[] gradient = process.likelihoodGradient();
            for (int i = 0; i < logs.length; i++) {
                Prior prior = priors.get(i);
                logPosterior += prior.logDensity(logs[i]);
                double sign = Math.signum(gradient[i] + prior.slope(logs[i]));
                boolean overshot = sign * lastSigns[i] < 0;
                steps[i] *= overshot ? 0.5 : lastSigns[i] == 0 ? 1 : GROWTH;
                lastSigns[i] = overshot ? 0 : sign;
                logs[i] = prior.withinReach(logs[i] + sign * steps[i]);
            }
            if (logPosterior > bestPosterior) {
                best = kernel;
                bestPosterior = logPosterior;
            }
        }
        return best;
    }
}
