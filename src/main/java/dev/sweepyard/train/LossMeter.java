package dev.sweepyard.train;

import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.OptionalDouble;

/** Sums losses on the device, so that only a report waits for it. */
final class LossMeter {
    private final Tensor sum = Tensor.zeros(DataType.FLOAT32, 1);
    private int count;

    void add(Tensor loss) {
        sum.accumulate(loss, 1);
        count++;
    }

    /** The mean since it was last taken; empty if every batch since was skipped. */
    OptionalDouble takeMean(int step) {
        if (count == 0) {
            return OptionalDouble.empty();
        }
        double mean = sum.item() / count;
        DivergedException.unlessFinite(mean, step);
        Scope.run(() -> sum.assign(Tensor.zeros(DataType.FLOAT32)));
        count = 0;
        return OptionalDouble.of(mean);
    }

    Tensor sum() {
        return sum;
    }

    int count() {
        return count;
    }

    /** The sum has been refilled. */
    void resumeWith(int losses) {
        count = losses;
    }
}
