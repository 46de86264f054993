package dev.sweepyard.search;

import java.util.Arrays;

/** The covariance of two scores: Matérn 5/2 with a length scale for each axis, plus a constant for the unknown mean. */
final class Kernel {
    // Positions among the hyperparameters. A length scale for each axis follows them.
    private static final int SIGNAL = 0;
    private static final int NOISE = 1;
    private static final int ROUGH_NOISE = 2;
    private static final int LENGTHS = 3;

    private static final double VARIANCE_OF_MEAN = 1;
    /** Keeps the covariance matrix positive definite when points coincide. */
    private static final double JITTER = 1e-6;

    private final boolean[] ordered;
    private final double[] inverseSquaredLengths;
    private final double signal;
    private final double noise;
    private final double roughNoise;

    /** The hyperparameters are logs: of the variances of signal, noise and rough noise, then of the length scales. */
    Kernel(boolean[] ordered, double[] logs) {
        this.ordered = ordered;
        inverseSquaredLengths = Arrays.stream(logs, LENGTHS, logs.length)
                .map(log -> Math.exp(-2 * log))
                .toArray();
        signal = Math.exp(logs[SIGNAL]);
        noise = Math.exp(logs[NOISE]);
        roughNoise = Math.exp(logs[ROUGH_NOISE]);
    }

    int hyperparameterCount() {
        return LENGTHS + ordered.length;
    }

    double covariance(double[] a, double[] b) {
        double r = radius(a, b);
        return VARIANCE_OF_MEAN + signal * (1 + r + r * r / 3) * Math.exp(-r);
    }

    double noise(Sample.Trust trust) {
        return switch (trust) {
            case EXACT -> JITTER;
            case NOISY -> JITTER + noise;
            case ROUGH -> JITTER + noise + roughNoise;
        };
    }

    /** Adds the weight times the gradient of the covariance by the hyperparameters. */
    void addCovarianceGradient(double[] a, double[] b, double weight, double[] gradient) {
        double r = radius(a, b);
        double decay = weight * signal * Math.exp(-r);
        gradient[SIGNAL] += decay * (1 + r + r * r / 3);
        double slope = decay * (1 + r) * 5 / 3;
        for (int axis = 0; axis < a.length; axis++) {
            gradient[LENGTHS + axis] += slope * squaredDistance(a, b, axis);
        }
    }

    /** Adds the weight times the gradient of the noise by the hyperparameters. */
    void addNoiseGradient(Sample.Trust trust, double weight, double[] gradient) {
        gradient[NOISE] += trust == Sample.Trust.EXACT ? 0 : weight * noise;
        gradient[ROUGH_NOISE] += trust == Sample.Trust.ROUGH ? weight * roughNoise : 0;
    }

    /** The distance in length scales, times the root of five. */
    private double radius(double[] a, double[] b) {
        double squares = 0;
        for (int axis = 0; axis < a.length; axis++) {
            squares += squaredDistance(a, b, axis);
        }
        return Math.sqrt(5 * squares);
    }

    /** Any two categories are one apart. */
    private double squaredDistance(double[] a, double[] b, int axis) {
        double difference = a[axis] - b[axis];
        return (ordered[axis] || difference == 0 ? difference * difference : 1) * inverseSquaredLengths[axis];
    }
}
