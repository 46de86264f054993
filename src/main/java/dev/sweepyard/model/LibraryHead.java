package dev.sweepyard.model;

import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.Optional;

/** Each architecture's sequence-classification head as Transformers has it, under the same tensor names. */
public final class LibraryHead implements Head {
    private final Architecture architecture;
    private final Optional<Linear> dense;
    private final Linear output;
    private final double dropout;

    public LibraryHead(WeightSet weights, ModelConfig config, int outputs, double dropout, Initializer initializer) {
        int width = config.width();
        this.architecture = config.architecture();
        Optional<String> denseName = switch (architecture) {
            case BERT, LUKE -> Optional.of("pooler.dense");
            case ROBERTA, ELECTRA -> Optional.of("classifier.dense");
            case DISTILBERT -> Optional.of("pre_classifier");
            case FUNNEL -> Optional.of("classifier.linear_hidden");
            case GPT2 -> Optional.empty();
        };
        this.dense = denseName.map(name -> Linear.ofHead(weights, width, width, name, initializer));
        this.output = switch (architecture) {
            case BERT, LUKE, DISTILBERT -> Linear.ofHead(weights, width, outputs, "classifier", initializer);
            case ROBERTA, ELECTRA -> Linear.ofHead(weights, width, outputs, "classifier.out_proj", initializer);
            case FUNNEL -> Linear.ofHead(weights, width, outputs, "classifier.linear_out", initializer);
            case GPT2 -> Linear.ofHeadWithoutBias(weights, width, outputs, "score", initializer);
        };
        this.dropout = dropout;
    }

    @Override
    public int[] positions(Tokens input) {
        return new int[] {input.summary(architecture)};
    }

    @Override
    public Tensor apply(List<Tokens> inputs, Tensor states, Pass pass) {
        return output.apply(dense.map(layer -> pass.dropout(hidden(layer, states, pass), dropout))
                .orElse(states));
    }

    @Override
    public Linear output() {
        return output;
    }

    private Tensor hidden(Linear layer, Tensor states, Pass pass) {
        return switch (architecture) {
            case BERT, LUKE, FUNNEL -> layer.apply(states).tanh();
            case ROBERTA -> layer.apply(pass.dropout(states, dropout)).tanh();
            case ELECTRA -> layer.apply(pass.dropout(states, dropout)).gelu(false);
            case DISTILBERT -> layer.apply(states).relu();
            case GPT2 -> throw new IllegalStateException("GPT-2's head has no hidden layer");
        };
    }
}
