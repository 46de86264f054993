package dev.sweepyard.model;

import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.Tensor;
import java.util.List;

/** Each architecture's sequence-classification head as Transformers has it, under the same tensor names. */
public final class LibraryHead implements Head {
    private final Architecture architecture;
    private final Linear dense;
    private final Linear output;
    private final double dropout;

    public LibraryHead(WeightSet weights, ModelConfig config, int outputs, double dropout, Initializer initializer) {
        boolean pooler = config.architecture() == Architecture.BERT;
        this.architecture = config.architecture();
        this.dense = Linear.ofHead(
                weights, config.width(), config.width(), pooler ? "pooler.dense" : "classifier.dense", initializer);
        this.output = Linear.ofHead(
                weights, config.width(), outputs, pooler ? "classifier" : "classifier.out_proj", initializer);
        this.dropout = dropout;
    }

    @Override
    public Tensor apply(List<Tokens> inputs, Tensor states, Pass pass) {
        Tensor hidden = switch (architecture) {
            case BERT -> dense.apply(states).tanh();
            case ROBERTA -> dense.apply(pass.dropout(states, dropout)).tanh();
            case ELECTRA -> dense.apply(pass.dropout(states, dropout)).gelu(false);
        };
        return output.apply(pass.dropout(hidden, dropout));
    }

    @Override
    public Linear output() {
        return output;
    }
}
