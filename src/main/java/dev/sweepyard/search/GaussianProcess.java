package dev.sweepyard.search;

import java.util.List;
import java.util.stream.Stream;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.CholeskyDecomposition;

/** The posterior of a zero-mean Gaussian process, given at least one sample. */
final class GaussianProcess {
    /** A normal belief about a noise-free value. */
    record Belief(double mean, double deviation) {}

    private static final double LEAST_VARIANCE = 1e-12;

    private final Kernel kernel;
    private final List<Sample> samples;
    private final double[][] features; // [samples, axes]
    private final CholeskyDecomposition cholesky;
    private final double[][] lower; // [samples, samples]
    private final double[] whitenedValues; // [samples]

    GaussianProcess(Kernel kernel, List<Sample> samples) {
        this.kernel = kernel;
        this.samples = samples;
        features = samples.stream().map(Sample::features).toArray(double[][]::new);
        double[][] covariance = new double[features.length][features.length];
        for (int i = 0; i < features.length; i++) {
            for (int j = 0; j <= i; j++) {
                covariance[i][j] = kernel.covariance(features[i], features[j]);
                covariance[j][i] = covariance[i][j];
            }
            covariance[i][i] += kernel.noise(samples.get(i).trust());
        }
        cholesky = new CholeskyDecomposition(new Array2DRowRealMatrix(covariance, false));
        lower = cholesky.getL().getData();
        whitenedValues = whiten(samples.stream().mapToDouble(Sample::value).toArray());
    }

    Belief predict(double[] at) {
        double[] covariances = new double[features.length];
        for (int i = 0; i < features.length; i++) {
            covariances[i] = kernel.covariance(features[i], at);
        }
        double[] whitened = whiten(covariances);
        double variance = kernel.covariance(at, at) - dot(whitened, whitened, whitened.length);
        return new Belief(
                dot(whitened, whitenedValues, whitened.length), Math.sqrt(Math.max(LEAST_VARIANCE, variance)));
    }

    /** The process after seeing what it expects at these points: the same means, and no doubt left there. */
    GaussianProcess supposing(List<double[]> points) {
        if (points.isEmpty()) {
            return this;
        }
        Stream<Sample> supposed =
                points.stream().map(at -> new Sample(at, predict(at).mean(), Sample.Trust.EXACT));
        return new GaussianProcess(
                kernel, Stream.concat(samples.stream(), supposed).toList());
    }

    /** The gradient of the log marginal likelihood by the kernel's hyperparameters. */
    double[] likelihoodGradient() {
        int size = features.length;
        double[][] columns = new double[size][]; // of the inverse of the lower factor; column i is zero above row i
        double[] alpha = new double[size]; // the inverse covariance times the values
        for (int i = 0; i < size; i++) {
            double[] unit = new double[size];
            unit[i] = 1;
            columns[i] = whiten(unit, i);
            alpha[i] = dot(columns[i], whitenedValues, i, size);
        }
        double[] gradient = new double[kernel.hyperparameterCount()];
        for (int i = 0; i < size; i++) {
            for (int j = 0; j <= i; j++) {
                // Half the trace of (alpha alpha' - inverse) dK, in which each pair off the diagonal counts twice.
                double weight = (alpha[i] * alpha[j] - dot(columns[i], columns[j], i, size)) / (i == j ? 2 : 1);
                kernel.addCovarianceGradient(features[i], features[j], weight, gradient);
                if (i == j) {
                    kernel.addNoiseGradient(samples.get(i).trust(), weight, gradient);
                }
            }
        }
        return gradient;
    }

    double logLikelihood() {
        double sum = -dot(whitenedValues, whitenedValues, lower.length) / 2;
        for (int i = 0; i < lower.length; i++) {
            sum -= Math.log(lower[i][i] * Math.sqrt(2 * Math.PI));
        }
        return sum;
    }

    private double[] whiten(double[] vector) {
        return whiten(vector, 0);
    }

    /** Solves with the lower factor alone, in place, for a vector that is zero before the given row. */
    private double[] whiten(double[] vector, int first) {
        for (int i = first; i < vector.length; i++) {
            vector[i] = (vector[i] - dot(lower[i], vector, first, i)) / lower[i][i];
        }
        return vector;
    }

    private static double dot(double[] a, double[] b, int to) {
        return dot(a, b, 0, to);
    }

    /** Two sums, so that each addition need not wait for the last. */
    private static double dot(double[] a, double[] b, int from, int to) {
        double even = 0;
        double odd = 0;
        int i = from;
        for (; i + 1 < to; i += 2) {
            even += a[i] * b[i];
            odd += a[i + 1] * b[i + 1];
        }
        return even + odd + (i < to ? a[i] * b[i] : 0);
    }
}
