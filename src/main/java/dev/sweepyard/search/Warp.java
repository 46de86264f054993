package dev.sweepyard.search;

import java.util.Arrays;
import org.hipparchus.stat.StatUtils;

/**
 * Puts merits on a scale that a Gaussian process can fit, whatever their unit and however bad the worst. It works on
 * gaps to the best merit: those beyond a cliff are set aside, and long ones are shortened by a logarithm.
 */
final class Warp {
    /** A gap this many times the next smaller one lies beyond a cliff. */
    private static final double CLIFF = 4;
    /** The scale is nearly linear up to this many median gaps. */
    private static final double KNEE = 8;
    /** Bounds gaps and their ratios, so that no finite merit overflows. */
    private static final double HUGE = 1e100;

    private final double best;
    private final double widestSoundGap;
    private final double knee;
    private final double mean;
    private final double deviation;

    /** Takes at least one merit, all finite. */
    Warp(double[] merits) {
        best = StatUtils.max(merits);
        double[] gaps = Arrays.stream(merits).map(this::gap).sorted().toArray();
        // Among the best few, the ratio of one gap to the next is chance.
        int sound = Math.min(gaps.length, Math.max(3, gaps.length / 3));
        while (sound < gaps.length && (gaps[sound - 1] == 0 || gaps[sound] <= CLIFF * gaps[sound - 1])) {
            sound++;
        }
        widestSoundGap = gaps[sound - 1];
        double[] positive = Arrays.stream(gaps, 0, sound).filter(gap -> gap > 0).toArray();
        knee = positive.length == 0 ? 1 : KNEE * positive[(positive.length - 1) / 2];
        double[] bent = Arrays.stream(gaps, 0, sound).map(this::bend).toArray();
        mean = StatUtils.mean(bent);
        deviation = positive.length == 0 ? 1 : Math.sqrt(StatUtils.populationVariance(bent));
    }

    /** Whether a merit is on the same side of any cliff as the best. */
    boolean isSound(double merit) {
        return gap(merit) <= widestSoundGap;
    }

    /** The sound merits come out with zero mean and unit variance. */
    double apply(double merit) {
        return (bend(gap(merit)) - mean) / deviation;
    }

    private double gap(double merit) {
        return Math.min(HUGE, best - merit);
    }

    private double bend(double gap) {
        return -Math.log1p(Math.min(HUGE, gap / knee));
    }
}
