package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.stream.IntStream;

/** Attention by batched products over the lanes, under a mask that keeps their inputs apart. It runs anywhere. */
final class LaneAttention implements Attention {
    /** Its exponential is zero. It is finite because a padding query may find no padding among shorter keys. */
    private static final double BARRED = -1e30;

    private static final double BARRED_IN_FP16 = -3e4;

    private final int lanes;
    private final int heads;
    private final int headWidth;
    private final DataType type;
    private final Tensor barrier; // [lanes * heads, queries, keys]: 0 where a query may look

    /** Each input lies in the same lane of both layouts. */
    LaneAttention(Lanes queries, Lanes keys, ModelConfig config, DataType type) {
        this.lanes = keys.count();
        this.heads = config.heads();
        this.headWidth = config.headWidth();
        this.type = type;
        double barred = type == DataType.FLOAT16 ? BARRED_IN_FP16 : BARRED;
        this.barrier = Scope.keep(() -> {
            Tensor apart = Tensor.indices(queries.owners())
                    .reshape(lanes, 1, -1, 1)
                    .differsFrom(Tensor.indices(keys.owners()).reshape(lanes, 1, 1, -1));
            Tensor mask = Tensor.zeros(type, lanes, 1, queries.length(), keys.length())
                    .fillWhere(apart, barred);
            if (config.architecture().causal()) {
                Tensor order = Tensor.indices(IntStream.range(0, keys.length()).toArray());
                mask = mask.fillWhere(order.exceeds(order.reshape(-1, 1)), barred);
            }
            return mask.expand(lanes, heads, queries.length(), keys.length())
                    .reshape(-1, queries.length(), keys.length());
        });
    }

    @Override
    public Tensor apply(Tensor projected, Pass pass, double dropout) {
        List<Tensor> parts = byHead(projected, 3);
        return mix(scores(barrier, parts.get(0), parts.get(1)), parts.get(2), pass, dropout);
    }

    /** The scores before anything has been added to them. */
    Tensor barrier() {
        return barrier;
    }

    /** Some projections side by side, [slots, count * width], to [lanes * heads, laneLength, headWidth] each. */
    List<Tensor> byHead(Tensor projected, int count) {
        return projected.reshape(lanes, -1, count, heads, headWidth).unbind(2).stream()
                .map(part -> part.transpose(1, 2).reshape((long) lanes * heads, -1, headWidth))
                .toList();
    }

    /** Adds the scaled products of queries and keys to the scores so far. */
    Tensor scores(Tensor earlier, Tensor queries, Tensor keys) {
        return earlier.plusProduct(queries, keys.transpose(1, 2), scale());
    }

    double scale() {
        return 1 / Math.sqrt(headWidth);
    }

    /** How much each query takes from each key. */
    Pass.Dropped shares(Tensor scores, Pass pass, double dropout) {
        // libtorch's bf16 softmax is slower than two casts around the fp32 one. Training would have to keep the wider
        // copy.
        Tensor weights = pass.training()
                ? scores.softmax()
                : scores.to(DataType.FLOAT32).softmax().to(type);
        return pass.drop(weights, dropout, type);
    }

    /** Scores [lanes * heads, queries, keys] and values by head, to [slots, width]. */
    Tensor mix(Tensor scores, Tensor values, Pass pass, double dropout) {
        Pass.Dropped shares = shares(scores, pass, dropout);
        Tensor mixed = shares.values().matmul(values);
        return (shares.scale() == 1 ? mixed : mixed.times(shares.scale()))
                .reshape(lanes, heads, -1, headWidth)
                .transpose(1, 2)
                .reshape(-1, (long) heads * headWidth);
    }
}
