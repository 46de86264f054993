package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.List;

/** Attention by batched products over the lanes, under a mask that keeps their inputs apart. It runs anywhere. */
final class LaneAttention implements Attention {
    private final int lanes;
    private final int length;
    private final int heads;
    private final int headWidth;
    private final DataType type;
    private final Tensor barrier; // [lanes * heads, length, length]: 0 within an input, minus infinity across inputs

    LaneAttention(PackedBatch batch, ModelConfig config, DataType type) {
        this.lanes = batch.lanes();
        this.length = batch.laneLength();
        this.heads = config.heads();
        this.headWidth = config.width() / heads;
        this.type = type;
        this.barrier = Scope.keep(() -> {
            Tensor owners = Tensor.indices(batch.owners());
            Tensor apart = owners.reshape(lanes, 1, length, 1).differsFrom(owners.reshape(lanes, 1, 1, length));
            return Tensor.zeros(type, lanes, 1, length, length)
                    .fillWhere(apart, Double.NEGATIVE_INFINITY)
                    .expand(lanes, heads, length, length)
                    .reshape(-1, length, length);
        });
    }

    @Override
    public Tensor apply(Tensor projected, Pass pass, double dropout) {
        List<Tensor> parts = projected.reshape(lanes, length, 3, heads, headWidth).unbind(2).stream()
                .map(part -> part.transpose(1, 2).reshape(-1, length, headWidth)) // [lanes * heads, length, headWidth]
                .toList();
        Tensor scores = barrier.plusProduct(parts.get(0), parts.get(1).transpose(1, 2), 1 / Math.sqrt(headWidth));
        Pass.Dropped shares = pass.drop(scores.softmax(), dropout, type);
        Tensor mixed = shares.values().matmul(parts.get(2));
        return (shares.scale() == 1 ? mixed : mixed.times(shares.scale()))
                .reshape(lanes, heads, length, headWidth)
                .transpose(1, 2)
                .reshape((long) lanes * length, -1);
    }
}
