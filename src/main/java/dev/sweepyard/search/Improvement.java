package dev.sweepyard.search;

import org.hipparchus.special.Erf;

/** What a normal belief promises, in logs, which still rank points where the plain numbers round to zero. */
final class Improvement {
    /** Below this many deviations the closed forms lose their digits, and their asymptotic series take over. */
    private static final double FAR = -25;

    private Improvement() {}

    /** The log of the expected excess over the best. */
    static double logExpected(GaussianProcess.Belief belief, double best) {
        double z = (belief.mean() - best) / belief.deviation();
        double standard = z > FAR
                ? Math.log(Math.exp(logDensity(z)) + z * cumulative(z))
                : logDensity(z) - 2 * Math.log(-z) + Math.log1p((-3 + 15 / (z * z)) / (z * z));
        return standard + Math.log(belief.deviation());
    }

    /** The log of the chance of exceeding a level. */
    static double logChance(GaussianProcess.Belief belief, double level) {
        double z = (belief.mean() - level) / belief.deviation();
        return z > FAR
                ? Math.log(cumulative(z))
                : logDensity(z) - Math.log(-z) + Math.log1p((-1 + 3 / (z * z)) / (z * z));
    }

    private static double logDensity(double z) {
        return -(z * z + Math.log(2 * Math.PI)) / 2;
    }

    private static double cumulative(double z) {
        return Erf.erfc(-z / Math.sqrt(2)) / 2;
    }
}
