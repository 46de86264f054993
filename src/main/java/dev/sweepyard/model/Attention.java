package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;

/** Multi-head attention within each input of a packed batch. An instance holds what all the layers share. */
interface Attention {
    /** Queries, keys and values side by side, [slots, 3 * width], to [slots, width]. */
    Tensor apply(Tensor projected, Pass pass, double dropout);

    static Attention of(PackedBatch batch, ModelConfig config, DataType type) {
        return FlashAttention.supports(config, type)
                ? new FlashAttention(batch, config)
                : new LaneAttention(batch.lanes(), batch.lanes(), config, type);
    }
}
