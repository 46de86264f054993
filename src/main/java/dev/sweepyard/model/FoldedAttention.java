package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Tensor;
import java.util.List;

/**
 * Attention for a position or two of each input, which is all that most heads read of the last layer. It computes no keys
 * or values. Their matrices are linear, so they can be applied to the few queries and results instead of to every token.
 */
final class FoldedAttention {
    private static final int MOST_POSITIONS = 2;

    private final int lanes;
    private final int heads;
    private final int headWidth;
    private final int width;
    private final LaneAttention attention;
    private final Tensor slotOfQuery; // [lanes * queries]
    private final Tensor queryOfPosition; // [positions]

    FoldedAttention(Lanes tokens, List<int[]> positions, ModelConfig config, DataType type) {
        Lanes queries = tokens.resizedTightly(
                positions.stream().mapToInt(wanted -> wanted.length).toArray());
        this.lanes = tokens.count();
        this.heads = config.heads();
        this.headWidth = config.headWidth();
        this.width = config.width();
        this.attention = new LaneAttention(queries, tokens, config, type);
        this.slotOfQuery = Tensor.indices(
                queries.bySlot(0, (input, query) -> tokens.slot(input, positions.get(input)[query])));
        this.queryOfPosition = Tensor.indices(queries.filledSlots());
    }

    /** A causal mask needs queries laid out as the keys are. On a GPU, the further launches would cost more than is saved. */
    static boolean suits(List<int[]> positions, ModelConfig config) {
        return !config.architecture().causal()
                && !Device.current().isGpu()
                && positions.stream().allMatch(wanted -> wanted.length > 0 && wanted.length <= MOST_POSITIONS);
    }

    /** The layer's input, [slots, width], to [positions, width]. */
    Tensor apply(Tensor input, Linear queryKeyValue, Pass pass, double dropout) {
        // Each is [heads, headWidth, width], and each bias [heads, 1, headWidth].
        List<Tensor> matrices =
                queryKeyValue.weight().value().reshape(3, heads, -1, width).unbind(0);
        List<Tensor> biases =
                queryKeyValue.bias().value().reshape(3, heads, 1, -1).unbind(0);
        Tensor tokens = input.reshape(lanes, -1, width);

        Tensor queries = input.rows(slotOfQuery)
                .linear(matrices.get(0).reshape(width, width), biases.get(0).reshape(width))
                .reshape(-1, heads, headWidth)
                .transpose(0, 1); // [heads, lanes * queries, headWidth]
        // The keys' bias adds the same to all of a query's scores, which the softmax ignores.
        Tensor folded = regrouped(queries.matmul(matrices.get(1)), heads, lanes); // [lanes, heads * queries, width]
        Tensor barrier = attention.barrier().reshape(lanes, -1, tokens.shape()[1]);
        Pass.Dropped shares = attention.shares(attention.scores(barrier, folded, tokens), pass, dropout);

        Tensor means = regrouped(shares.values().matmul(tokens), lanes, heads); // [heads, lanes * queries, width]
        // After dropout a query's shares no longer sum to one.
        Tensor bias = regrouped(shares.values().rowSums(), lanes, heads).times(biases.get(2));
        return bias.plusProduct(means, matrices.get(2).transpose(1, 2), 1)
                .transpose(0, 1)
                .reshape(-1, width)
                .rows(queryOfPosition)
                .times(shares.scale());
    }

    /** [outer, inner * queries, columns] to [inner, outer * queries, columns]. */
    private static Tensor regrouped(Tensor values, int outer, int inner) {
        long columns = values.shape()[2];
        return values.reshape(outer, inner, -1, columns).transpose(0, 1).reshape(inner, -1, columns);
    }
}
