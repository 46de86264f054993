package dev.sweepyard.ensemble;

import com.google.common.primitives.Doubles;
import dev.sweepyard.metric.Metric;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.hipparchus.linear.SingularValueDecomposition;

/** The non-negative weights with the least squared error (Lawson and Hanson's active set), scaled to sum to one. */
final class NonNegativeLeastSquares implements Weighting {
    @Override
    public double[] fit(Panel panel, Metric metric) {
        RealMatrix outputs = MatrixUtils.createRealMatrix( // [members, rows * outputs]
                panel.members().stream().map(Doubles::concat).toArray(double[][]::new));
        RealVector target = outputs.operate(new ArrayRealVector(targets(panel)));
        return Weighting.normalized(
                solve(outputs.multiplyTransposed(outputs), target).toArray());
    }

    /** What the outputs should be: the label itself, or for several outputs a one at the label's index. */
    private static double[] targets(Panel panel) {
        int width = panel.members().get(0)[0].length;
        return width == 1
                ? panel.labels()
                : Arrays.stream(panel.labels())
                        .flatMap(label -> IntStream.range(0, width).mapToDouble(output -> output == label ? 1 : 0))
                        .toArray();
    }

    private static RealVector solve(RealMatrix gram, RealVector target) {
        int size = target.getDimension();
        double tolerance = 1e-12 * target.getLInfNorm();
        RealVector weights = new ArrayRealVector(size);
        BitSet active = new BitSet();
        for (int round = 0; round < 3 * size; round++) {
            RealVector slope = target.subtract(gram.operate(weights));
            Optional<Integer> entering = IntStream.range(0, size)
                    .filter(i -> !active.get(i) && slope.getEntry(i) > tolerance)
                    .boxed()
                    .max(Comparator.comparingDouble(slope::getEntry));
            if (entering.isEmpty()) {
                break;
            }
            active.set(entering.get());
            weights = descend(gram, target, weights, active);
        }
        return weights;
    }

    /** Moves towards the optimum over the active members, dropping each one whose weight reaches zero on the way. */
    private static RealVector descend(RealMatrix gram, RealVector target, RealVector start, BitSet active) {
        RealVector weights = start;
        while (!active.isEmpty()) {
            RealVector optimum = unconstrained(gram, target, active.stream().toArray());
            int blocking = -1;
            double reach = 1;
            for (int i : active.stream()
                    .filter(member -> optimum.getEntry(member) < 0)
                    .toArray()) {
                double toZero = weights.getEntry(i) / (weights.getEntry(i) - optimum.getEntry(i));
                if (toZero <= reach) {
                    reach = toZero;
                    blocking = i;
                }
            }
            if (blocking < 0) {
                return optimum;
            }
            weights = weights.combine(1 - reach, reach, optimum);
            weights.setEntry(blocking, 0);
            active.clear(blocking);
        }
        return weights;
    }

    private static RealVector unconstrained(RealMatrix gram, RealVector target, int[] members) {
        RealVector part = new SingularValueDecomposition(gram.getSubMatrix(members, members))
                .getSolver()
                .solve(new ArrayRealVector(
                        Arrays.stream(members).mapToDouble(target::getEntry).toArray()));
        RealVector whole = new ArrayRealVector(target.getDimension());
        for (int i = 0; i < members.length; i++) {
            whole.setEntry(members[i], part.getEntry(i));
        }
        return whole;
    }
}
