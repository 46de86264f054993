package dev.sweepyard.train;

import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Kernels;
import dev.sweepyard.tensor.Tensor;
import java.util.Map;

/**
 * Keeps fp16 gradients in range: the loss is multiplied by a scale, and a step that overflows is skipped and halves it.
 * All of it stays on the device. Other types have fp32's range, and their scale stays 1.
 */
final class LossScale {
    private static final float FIRST_SCALE = 1024;
    private static final int STEPS_PER_DOUBLING = 500;

    private final boolean active;
    private final Tensor scale;
    private final Tensor streak = Tensor.zeros(DataType.INT32, 1);
    private final Tensor skippedSteps = Tensor.zeros(DataType.FLOAT32, 1);

    LossScale(DataType productType) {
        this.active = productType == DataType.FLOAT16;
        this.scale = Tensor.of(active ? FIRST_SCALE : 1);
    }

    boolean isActive() {
        return active;
    }

    /** What the gradients have been multiplied by. */
    Tensor scale() {
        return scale;
    }

    Tensor skippedSteps() {
        return skippedSteps;
    }

    /** Returns 1 if the step with gradients of this norm must be skipped, else 0. The scale then is the next step's. */
    Tensor judge(Tensor norm) {
        // Zero times infinity is no number, and so differs from itself.
        Tensor zero = norm.times(0).reshape(1);
        Tensor overflow = zero.differsFrom(zero).to(DataType.FLOAT32);
        skippedSteps.accumulate(overflow, 1);
        Kernels.adjustScale(scale, streak, overflow, STEPS_PER_DOUBLING);
        return overflow;
    }

    /** What a savepoint keeps. */
    Map<String, Tensor> state() {
        return active ? Map.of("scale", scale, "streak", streak, "skipped", skippedSteps) : Map.of();
    }
}
