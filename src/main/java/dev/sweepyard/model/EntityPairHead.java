package dev.sweepyard.model;

import dev.sweepyard.tensor.Tensor;
import java.util.List;

/** The head of Transformers' {@code LukeForEntityPairClassification}: the two entities' states, dropout, and the output. */
public final class EntityPairHead implements Head {
    private final Linear output;
    private final double dropout;

    public EntityPairHead(WeightSet weights, int width, int outputs, double dropout, Initializer initializer) {
        this.output = Linear.ofHeadWithoutBias(weights, 2 * width, outputs, "classifier", initializer);
        this.dropout = dropout;
    }

    @Override
    public int[] positions(Tokens input) {
        return input.entityPositions();
    }

    @Override
    public Tensor apply(List<Tokens> inputs, Tensor states, Pass pass) {
        return output.apply(pass.dropout(states.reshape(inputs.size(), -1), dropout));
    }

    @Override
    public Linear output() {
        return output;
    }
}
