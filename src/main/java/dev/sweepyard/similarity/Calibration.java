package dev.sweepyard.similarity;

import dev.sweepyard.model.Head;
import dev.sweepyard.train.Readout;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.regression.SimpleRegression;

/** The least-squares line from outputs to labels. A negative slope turns an inverted model the right way round. */
record Calibration(double slope, double intercept) implements Readout {
    static Calibration fit(double[] outputs, double[] labels) {
        SimpleRegression line = new SimpleRegression();
        IntStream.range(0, labels.length).forEach(i -> line.addData(outputs[i], labels[i]));
        // Equal outputs have no slope; they are only shifted.
        double slope = Double.isFinite(line.getSlope()) ? line.getSlope() : 1;
        return new Calibration(slope, StatUtils.mean(labels) - slope * StatUtils.mean(outputs));
    }

    @Override
    public double[][] apply(double[][] outputs) {
        return Arrays.stream(outputs)
                .map(row -> new double[] {slope * row[0] + intercept})
                .toArray(double[][]::new);
    }

    @Override
    public Readout foldInto(Head head) {
        head.output().rescale(slope, intercept);
        return Readout.AS_THEY_ARE;
    }
}
