package dev.sweepyard.model;

import dev.sweepyard.tensor.Tensor;

/** Zhou and Chen's head: the states at an input's two anchors side by side, a ReLU layer, dropout, and the output. */
public final class AnchorHead implements Head {
    private final Linear dense;
    private final Linear output;
    private final double dropout;

    public AnchorHead(WeightSet weights, int width, int outputs, double dropout, Initializer initializer) {
        this.dense = Linear.ofHead(weights, 2 * width, width, "anchors.dense", initializer);
        this.output = Linear.ofHead(weights, width, outputs, "anchors.output", initializer);
        this.dropout = dropout;
    }

    @Override
    public int[] slots(PackedBatch batch) {
        return batch.slots(Tokens::anchors);
    }

    @Override
    public Tensor apply(PackedBatch batch, Tensor states, Pass pass) {
        Tensor pairs = states.reshape(batch.inputs().size(), -1); // [inputs, 2 * width]
        return output.apply(pass.dropout(dense.apply(pairs).relu(), dropout));
    }

    @Override
    public Linear output() {
        return output;
    }
}
