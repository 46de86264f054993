package dev.sweepyard.model;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.DropoutMask;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.tensor.Torch;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One forward pass: for training, with its own stream of random numbers, or for prediction. */
public final class Pass {
    public static final Pass PREDICTION = new Pass(null);

    private final @Nullable SplittableRandom random;

    private Pass(@Nullable SplittableRandom random) {
        this.random = random;
    }

    public static Pass training(long seed) {
        if (Device.current().isGpu()) {
            // A GPU's fused dropout draws from the process's one generator, and a worker trains one run at a time.
            Torch.seed(seed);
        }
        return new Pass(new SplittableRandom(seed));
    }

    public boolean training() {
        return random != null;
    }

    public SplittableRandom random() {
        return requireNonNull(random, "a prediction draws nothing");
    }

    public Tensor dropout(Tensor input, double probability) {
        Dropped dropped = drop(input, probability, DataType.FLOAT32);
        return dropped.scale() == 1 ? dropped.values() : dropped.values().times(dropped.scale());
    }

    /** Dropout that leaves its scaling to the caller, who can fold it into an operator that runs anyway. */
    Dropped drop(Tensor input, double probability, DataType type) {
        if (random == null || probability == 0) {
            return new Dropped(input, 1);
        }
        if (Device.current().isGpu()) {
            return new Dropped(input.dropout(probability), 1);
        }
        DropoutMask mask = DropoutMask.draw(input.shape(), probability, random, type);
        return new Dropped(input.times(mask.keep()), mask.scale());
    }

    record Dropped(Tensor values, double scale) {}
}
