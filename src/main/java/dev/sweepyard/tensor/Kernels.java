package dev.sweepyard.tensor;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Operators that work on many tensors in one call, in place. A divisor is a scalar that divides the gradients first. */
public final class Kernels {
    private Kernels() {}

    /** The norm of all the elements together, in fp32. A list whose tensors have one type is one launch on a GPU. */
    public static Tensor jointNorm(List<List<Tensor>> lists) {
        // On a CPU row by row: that runs in parallel, needs no fp32 copy of a bf16 tensor, and lets the rounding
        // average out.
        Stream<Tensor> parts = Device.current().isGpu()
                ? lists.stream().map(tensors -> Operator.NORM_OF_EACH.call(tensors))
                : lists.stream()
                        .flatMap(List::stream)
                        .map(tensor -> tensor.rowNorms().reshape(-1));
        return Tensor.concat(parts.toList()).norm();
    }

    public static void copyEach(List<Tensor> targets, List<Tensor> sources) {
        Torch.call(Operator.COPY_EACH, targets, sources);
    }

    public static void scaleEach(List<Tensor> tensors, double scale) {
        Torch.call(Operator.SCALE_EACH, tensors, scale);
    }

    /** The step is a scalar that counts from 1. */
    public static void adam(
            List<Tensor> weights,
            List<Tensor> gradients,
            List<Tensor> means,
            List<Tensor> squares,
            Tensor step,
            Update update) {
        Torch.call(
                update.decoupled() ? Operator.ADAMW : Operator.ADAM,
                weights,
                gradients,
                means,
                squares,
                Collections.nCopies(weights.size(), step),
                update.rate(),
                update.decay(),
                update.divisor(),
                update.skip());
    }

    public static void sgd(
            List<Tensor> weights, List<Tensor> gradients, List<Tensor> velocities, double momentum, Update update) {
        if (update.decoupled()) {
            scaleEach(weights, 1 - update.rate() * update.decay());
        }
        Torch.call(
                Operator.SGD,
                weights,
                gradients,
                momentum == 0 ? List.of() : velocities,
                update.rate(),
                update.decoupled() ? 0.0 : update.decay(),
                momentum,
                update.divisor(),
                update.skip());
    }

    /** Halves the scale if the overflow is 1, and doubles it once the streak of steps without one reaches the interval. */
    public static void adjustScale(Tensor scale, Tensor streak, Tensor overflow, int interval) {
        Operator.ADJUST_SCALE.call(scale, streak, overflow, interval);
    }

    /** What every update rule takes. The gradients are ignored if {@code skip} is 1. */
    public record Update(double rate, double decay, boolean decoupled, Tensor divisor, Tensor skip) {}
}
