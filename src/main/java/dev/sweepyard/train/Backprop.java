package dev.sweepyard.train;

import com.google.common.collect.Lists;
import dev.sweepyard.data.Holdout;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.model.Pass;
import dev.sweepyard.model.Weight;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.OutOfTensorMemoryException;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.tensor.Torch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes a batch's gradient. Once memory has run out it goes through the encoder in parts, for the same gradient. */
final class Backprop {
    private final List<Weight> weights;
    private final Objective objective;
    private final LossMeter losses;
    private final LossScale lossScale;
    private final StageListener listener;
    /** Where sparse gradients become dense. The allocator would map so large a block afresh for every step. */
    private final Map<Weight, Tensor> tableGradients;

    private int partSize = Integer.MAX_VALUE;

    Backprop(List<Weight> weights, Objective objective, LossMeter losses, LossScale lossScale, StageListener listener) {
        this.lossScale = lossScale;
        this.weights = weights;
        this.objective = objective;
        this.losses = losses;
        this.listener = listener;
        this.tableGradients = weights.stream()
                .filter(Weight::hasSparseGradient)
                .collect(Collectors.toMap(table -> table, Backprop::zerosLike));
    }

    /** Times the loss scale, in the order of the weights, and valid until the next call. */
    List<Tensor> of(List<Integer> batch, long seed) {
        while (true) {
            listener.checkWanted();
            try {
                return Scope.keepAll(() -> partSize >= batch.size() ? whole(batch, seed) : inParts(batch, seed));
            } catch (OutOfTensorMemoryException e) {
                if (Math.min(partSize, batch.size()) == 1) {
                    throw e;
                }
                partSize = (Math.min(partSize, batch.size()) + 1) / 2;
                listener.note("out of memory; going on " + partSize + " rows at a time, with the same gradient");
            }
        }
    }

    /** In fp32, since sums in bf16 would lose the small terms. */
    List<Tensor> newSums() {
        return weights.stream().map(Backprop::zerosLike).toList();
    }

    private List<Tensor> whole(List<Integer> batch, long seed) {
        Pass pass = Pass.training(seed);
        Tensor loss = Torch.recordingGradients(() -> objective.loss(batch, pass).whole(pass));
        List<Optional<Tensor>> found = scaled(loss).gradients(leaves());
        List<Tensor> gradients = IntStream.range(0, weights.size())
                .mapToObj(i -> found.get(i)
                        .map(gradient -> dense(weights.get(i), gradient))
                        .orElseGet(() -> zerosLike(weights.get(i))))
                .toList();
        losses.add(loss.detach());
        return gradients;
    }

    /**
     * The head and the loss see the whole batch, as PLCC and batch norm must. The encoder runs twice on each part: first
     * without a graph, for its states, and then with one, to carry their gradient back.
     */
    private List<Tensor> inParts(List<Integer> batch, long seed) {
        Forward forward = objective.loss(batch, Pass.training(seed));
        List<List<Integer>> parts = Lists.partition(
                IntStream.range(0, batch.size())
                        .filter(input -> forward.positions().get(input).length > 0)
                        .boxed()
                        .toList(),
                partSize);
        IntFunction<Tensor> encode = part -> forward.encoder()
                .encode(
                        Holdout.pick(forward.inputs(), parts.get(part)),
                        Holdout.pick(forward.positions(), parts.get(part)),
                        Pass.training(Seeds.derive(seed, "part", part)));
        Tensor states = Tensor.concat(IntStream.range(0, parts.size())
                .mapToObj(part -> Scope.keep(() -> encode.apply(part)))
                .toList());
        states.requireGradient(true);
        Tensor loss = Torch.recordingGradients(() -> forward.finish().apply(states));
        List<Optional<Tensor>> found = scaled(loss)
                .gradients(Stream.concat(leaves().stream(), Stream.of(states)).toList());
        List<Tensor> sums = newSums();
        add(sums, found);
        Tensor pull = found.get(weights.size()).orElseThrow().detach();
        pull.requireGradient(true); // so that there is a graph even if the whole encoder is frozen
        long start = 0;
        for (int part = 0; part < parts.size(); part++) {
            int index = part;
            long first = start;
            listener.checkWanted();
            start += Scope.call(() -> Torch.recordingGradients(() -> {
                Tensor own = encode.apply(index);
                add(sums, own.times(pull.narrow(first, own.shape()[0])).sum().gradients(leaves()));
                return own.shape()[0];
            }));
        }
        losses.add(loss.detach());
        return sums;
    }

    private Tensor scaled(Tensor loss) {
        return Torch.recordingGradients(() -> loss.times(lossScale.scale()));
    }

    private Tensor dense(Weight weight, Tensor gradient) {
        Tensor whole = tableGradients.get(weight);
        if (whole == null) {
            return gradient;
        }
        whole.clear();
        whole.accumulate(gradient, 1);
        return whole;
    }

    private static void add(List<Tensor> sums, List<Optional<Tensor>> gradients) {
        IntStream.range(0, sums.size())
                .forEach(i -> gradients.get(i).ifPresent(gradient -> sums.get(i).accumulate(gradient, 1)));
    }

    private List<Tensor> leaves() {
        return weights.stream().map(Weight::value).toList();
    }

    private static Tensor zerosLike(Weight weight) {
        return Tensor.zeros(DataType.FLOAT32, weight.master().shape());
    }
}
