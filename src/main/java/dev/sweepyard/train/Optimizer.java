package dev.sweepyard.train;

import dev.sweepyard.model.Weight;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.recipe.TrainingParameters.OptimizerKind;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Kernels;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Clips the gradient and updates the weights with libtorch's fused kernels. Its state lives in the current scope. */
final class Optimizer {
    /**
     * On a CPU the update is bound by memory. Taking this many elements at a time keeps a slice in cache from the
     * widening of its gradient, through the update, to the refresh of its bf16 copy.
     */
    private static final long CPU_SLICE = 1 << 18;

    private static final double CLIP_EPSILON = 1e-6;

    /** Part of a weight, flattened, with the optimiser's state for it. */
    private record Slice(
            int weight, long start, long length, Tensor master, Optional<Tensor> reducedCopy, List<Tensor> state) {}

    /** Slices that one kernel call updates. */
    private record Group(boolean decays, List<Slice> slices) {
        <T> List<T> each(Function<Slice, T> part) {
            return slices.stream().map(part).toList();
        }
    }

    private final Settings settings;
    private final boolean sgd;
    private final List<Group> groups = new ArrayList<>();
    private int steps;

    Optimizer(List<Weight> weights, Settings settings) {
        this.settings = settings;
        this.sgd = settings.get(TrainingParameters.OPTIMIZER) == OptimizerKind.SGD;
        long limit = Device.current().isGpu() ? Integer.MAX_VALUE : CPU_SLICE;
        for (boolean decays : List.of(true, false)) {
            long filled = limit;
            for (int index = 0; index < weights.size(); index++) {
                Weight weight = weights.get(index);
                long count = weight.decays() == decays ? weight.master().count() : 0;
                for (long start = 0; start < count; start += limit) {
                    long length = Math.min(limit, count - start);
                    if (filled + length > limit) {
                        groups.add(new Group(decays, new ArrayList<>()));
                        filled = 0;
                    }
                    groups.get(groups.size() - 1).slices().add(slice(weight, index, start, length));
                    filled += length;
                }
            }
        }
    }

    /** The gradients are in the order of the weights, each in its weight's working type or in fp32. */
    void step(List<Tensor> gradients, double rate) {
        List<Tensor> flat =
                gradients.stream().map(gradient -> gradient.reshape(-1)).toList();
        double maxNorm = settings.get(TrainingParameters.MAX_GRAD_NORM);
        // It stays a tensor, so that the host never waits for the device.
        Tensor divisor = maxNorm == 0
                ? Tensor.of(1f)
                : Kernels.jointNorm(gradients)
                        .plus(CLIP_EPSILON)
                        .times(1 / maxNorm)
                        .atLeast(1);
        Tensor step = Tensor.of((float) ++steps);
        double decay = settings.get(TrainingParameters.WEIGHT_DECAY);
        boolean decoupled = settings.get(TrainingParameters.DECAY_MODE) == TrainingParameters.DecayMode.DECOUPLED;
        for (Group group : groups) {
            Scope.run(() -> update(
                    group, flat, step, new Kernels.Update(rate, group.decays() ? decay : 0, decoupled, divisor)));
        }
    }

    private void update(Group group, List<Tensor> flat, Tensor step, Kernels.Update update) {
        List<Tensor> masters = group.each(Slice::master);
        List<Tensor> gradients = group.each(slice ->
                flat.get(slice.weight()).narrow(slice.start(), slice.length()).to(DataType.FLOAT32));
        List<Tensor> first = group.each(slice -> slice.state().get(0));
        if (sgd) {
            Kernels.sgd(masters, gradients, first, settings.get(TrainingParameters.MOMENTUM), update);
        } else {
            Kernels.adam(
                    masters, gradients, first, group.each(slice -> slice.state().get(1)), step, update);
        }
        List<Slice> reduced = group.slices().stream()
                .filter(slice -> slice.reducedCopy().isPresent())
                .toList();
        if (!reduced.isEmpty()) {
            Kernels.copyEach(
                    reduced.stream()
                            .map(slice -> slice.reducedCopy().orElseThrow())
                            .toList(),
                    reduced.stream().map(Slice::master).toList());
        }
    }

    private Slice slice(Weight weight, int index, long start, long length) {
        UnaryOperator<Tensor> part = whole -> whole.reshape(-1).narrow(start, length);
        List<Tensor> state = Stream.generate(() -> Tensor.zeros(DataType.FLOAT32, length))
                .limit(sgd ? 1 : 2)
                .toList();
        return new Slice(
                index,
                start,
                length,
                part.apply(weight.master()),
                weight.reducedCopy().map(part),
                state);
    }
}
