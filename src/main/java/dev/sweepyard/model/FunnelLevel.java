package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A batch at one of Funnel's lengths. Each input is pooled as if it were alone, so padding never enters a pair.
 *
 * @param origins for each input and each of its elements, the position of the first token that the element covers
 * @param stride how many tokens apart the elements are
 */
record FunnelLevel(List<Tokens> inputs, ModelConfig.Pooling pooling, Lanes lanes, int[][] origins, int stride) {
    static FunnelLevel of(PackedBatch batch, ModelConfig.Pooling pooling) {
        int[][] origins = batch.inputs().stream()
                .map(input -> IntStream.range(0, input.length()).toArray())
                .toArray(int[][]::new);
        return new FunnelLevel(batch.inputs(), pooling, batch.lanes(), origins, 1);
    }

    FunnelLevel halved() {
        int[][] kept = IntStream.range(0, origins.length)
                .mapToObj(input -> IntStream.iterate(0, pair -> firstOf(pair) < pooledUpTo(input), pair -> pair + 1)
                        .map(pair -> origins[input][firstOf(pair)])
                        .toArray())
                .toArray(int[][]::new);
        int[] sizes = Arrays.stream(kept).mapToInt(elements -> elements.length).toArray();
        return new FunnelLevel(inputs, pooling, lanes.resized(sizes), kept, 2 * stride);
    }

    /** States at this level to states at the next. An element without a partner is paired with itself. */
    Tensor pool(Tensor states, FunnelLevel next) {
        Tensor first =
                states.rows(Tensor.indices(next.lanes.bySlot(0, (input, pair) -> lanes.slot(input, firstOf(pair)))));
        Tensor second = states.rows(Tensor.indices(next.lanes.bySlot(
                0, (input, pair) -> lanes.slot(input, Math.min(firstOf(pair + 1), pooledUpTo(input)) - 1))));
        return pooling.byMaximum() ? first.maximum(second) : first.plus(second).times(0.5);
    }

    /** States at this level to one for each token. Tokens that pooling dropped get zero. */
    Tensor spread(Tensor states, Lanes tokens) {
        int zero = lanes.count() * lanes.length();
        int[] sources = tokens.bySlot(zero, (input, position) -> {
            int element = position < apart() ? 0 : apart() + (position - apart()) / stride;
            return element < origins[input].length ? lanes.slot(input, element) : zero;
        });
        return Tensor.concat(List.of(states, Tensor.zeros(DataType.FLOAT32, 1, states.shape()[1])))
                .rows(Tensor.indices(sources));
    }

    /** Each slot's position, counted in steps of so many tokens; -1 for padding, and for a first token kept apart. */
    int[] places(int step) {
        return lanes.bySlot(
                -1, (input, element) -> element < apart() ? -1 : (origins[input][element] - apart()) / step);
    }

    int[] segments() {
        return lanes.bySlot(0, (input, element) -> inputs.get(input).segments()[origins[input][element]]);
    }

    private int apart() {
        return pooling.firstApart() ? 1 : 0;
    }

    private int firstOf(int pair) {
        return Math.max(0, 2 * pair - apart());
    }

    /** The end of the elements that are pooled. One that is all the text left is not dropped. */
    private int pooledUpTo(int input) {
        int size = origins[input].length;
        return pooling.dropsLast() && size > 2 ? size - 1 : size;
    }
}
