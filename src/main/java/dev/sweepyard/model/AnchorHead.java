package dev.sweepyard.model;

import dev.sweepyard.tensor.Tensor;
import java.util.List;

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
    public int[] positions(Tokens input) {
        return input.anchors();
    }

    @Override
    public Tensor apply(List<Tokens> inputs, Tensor states, Pass pass) {
        Tensor pairs = states.reshape(inputs.size(), -1); // [inputs, 2 * width]
        return output.apply(pass.dropout(dense.apply(pairs).relu(), dropout));
    }

    @Override
    public Linear output() {
        return output;
    }
}
