package dev.sweepyard.train;

import com.google.common.base.Suppliers;
import dev.sweepyard.data.Holdout;
import dev.sweepyard.model.Weight;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.recipe.TrainingParameters.OptimizerKind;
import dev.sweepyard.tensor.Cores;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Kernels;
import dev.sweepyard.tensor.Tensor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Clips the gradient and updates the weights with libtorch's fused kernels. Its state lives in the current scope. */
final class Optimizer {
    /**
     * On a CPU the update is bound by memory. Taking this many elements at a time keeps a slice in cache from the
     * widening of its gradient, through the update, to the refresh of its 16-bit copy.
     */
    private static final long CPU_SLICE = 1 << 18;
    /** On a GPU it is bound by launches, and this only limits the room that gradients take in fp32. */
    private static final long GPU_SLICE = 1 << 26;
    /** The kernels' fast paths need each tensor to start on a multiple of this many elements. */
    private static final long ALIGNMENT = 16;

    private static final int HANDS_PER_CORE = 4;
    private static final double CLIP_EPSILON = 1e-6;

    /** Part of a weight, with the optimiser's state for it and the place where its gradient is widened. */
    private record Slice(
            int weight,
            UnaryOperator<Tensor> part,
            Tensor master,
            Optional<Tensor> reducedCopy,
            Tensor gradient,
            List<Tensor> state) {}

    /** What the weights of one kernel call must have in common. */
    private record Family(boolean decays, boolean reduced) {}

    /** Slices that one kernel call updates. */
    private record Group(Family family, List<Slice> slices) {
        <T> List<T> each(Function<Slice, T> part) {
            return slices.stream().map(part).toList();
        }
    }

    private final Settings settings;
    private final LossScale lossScale;
    private final boolean sgd;
    private final Map<Family, List<Integer>> families;
    /** The groups, dealt in turn. Those of one hand are updated one after another, and so share a room. */
    private final List<List<Group>> hands = new ArrayList<>();

    private final Map<String, Tensor> state = new LinkedHashMap<>();
    private int steps;

    Optimizer(List<Weight> weights, Settings settings, LossScale lossScale) {
        this.lossScale = lossScale;
        this.settings = settings;
        this.sgd = settings.get(TrainingParameters.OPTIMIZER) == OptimizerKind.SGD;
        this.families = IntStream.range(0, weights.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        index -> new Family(
                                weights.get(index).decays(),
                                weights.get(index).reducedCopy().isPresent()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        long limit = Device.current().isGpu() ? GPU_SLICE : CPU_SLICE;
        int mostHands = Device.current().isGpu() ? 1 : HANDS_PER_CORE * Cores.ALL;
        List<Tensor> rooms = new ArrayList<>();
        List<Group> groups = new ArrayList<>();
        families.forEach((family, members) -> {
            long filled = limit;
            for (int index : members) {
                long count = weights.get(index).master().count();
                for (long start = 0; start < count; start += limit) {
                    long length = Math.min(limit, count - start);
                    if (filled + length > limit) {
                        if (hands.size() < mostHands) {
                            hands.add(new ArrayList<>());
                            rooms.add(Tensor.zeros(DataType.FLOAT32, limit));
                        }
                        Group group = new Group(family, new ArrayList<>());
                        hands.get(groups.size() % mostHands).add(group);
                        groups.add(group);
                        filled = 0;
                    }
                    Tensor room = rooms.get((groups.size() - 1) % mostHands);
                    groups.get(groups.size() - 1)
                            .slices()
                            .add(slice(weights.get(index), index, start, room.narrow(filled, length)));
                    filled += (length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
                }
            }
        });
    }

    /** The gradients are in the order of the weights, each in its weight's working type or in fp32. */
    void step(List<Tensor> gradients, double rate) {
        double maxNorm = settings.get(TrainingParameters.MAX_GRAD_NORM);
        // These stay tensors, so that the host never waits for the device.
        Tensor scale = lossScale.scale().copy();
        Supplier<Tensor> norm = Suppliers.memoize(() -> Kernels.jointNorm(families.values().stream()
                        .map(members -> Holdout.pick(gradients, members))
                        .toList())
                .over(scale));
        Tensor divisor = maxNorm == 0
                ? scale
                : norm.get().plus(CLIP_EPSILON).times(1 / maxNorm).atLeast(1).times(scale);
        Tensor skip = lossScale.isActive() ? lossScale.judge(norm.get()) : Tensor.zeros(DataType.FLOAT32, 1);
        Tensor step = Tensor.of((float) ++steps).minus(lossScale.skippedSteps());
        double decay = settings.get(TrainingParameters.WEIGHT_DECAY);
        boolean decoupled = settings.get(TrainingParameters.DECAY_MODE) == TrainingParameters.DecayMode.DECOUPLED;
        Cores.forEach(
                hands,
                () -> {},
                hand -> hand.forEach(group -> update(
                        group,
                        gradients,
                        step,
                        new Kernels.Update(rate, group.family().decays() ? decay : 0, decoupled, divisor, skip))));
    }

    /** By weight and not by slice, so that it means the same on any device. */
    Map<String, Tensor> state() {
        return state;
    }

    int updates() {
        return steps;
    }

    /** The state has been refilled. */
    void resumeAfter(int updates) {
        steps = updates;
    }

    private void update(Group group, List<Tensor> whole, Tensor step, Kernels.Update update) {
        List<Tensor> masters = group.each(Slice::master);
        List<Tensor> gradients = group.each(Slice::gradient);
        Kernels.copyEach(gradients, group.each(slice -> slice.part().apply(whole.get(slice.weight()))));
        List<Tensor> first = group.each(slice -> slice.state().get(0));
        if (sgd) {
            Kernels.sgd(masters, gradients, first, settings.get(TrainingParameters.MOMENTUM), update);
        } else {
            Kernels.adam(
                    masters, gradients, first, group.each(slice -> slice.state().get(1)), step, update);
        }
        if (group.family().reduced()) {
            Kernels.copyEach(group.each(slice -> slice.reducedCopy().orElseThrow()), masters);
        }
    }

    private Slice slice(Weight weight, int index, long start, Tensor room) {
        long length = room.count();
        // A whole weight keeps its shape, which saves two calls for it in every step.
        UnaryOperator<Tensor> part = length == weight.master().count()
                ? whole -> whole
                : whole -> whole.reshape(-1).narrow(start, length);
        Tensor master = part.apply(weight.master());
        List<Tensor> moments = IntStream.range(0, sgd ? 1 : 2)
                .mapToObj(moment -> state.computeIfAbsent(
                        weight.name() + "/" + moment,
                        name -> Tensor.zeros(DataType.FLOAT32, weight.master().shape())))
                .map(part)
                .toList();
        return new Slice(index, part, master, weight.reducedCopy().map(part), room.reshape(master.shape()), moments);
    }
}
