package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.Tensor;
import java.util.function.UnaryOperator;

/** One transformer layer, with a norm after each residual sum. */
final class EncoderLayer {
    private final Linear queryKeyValue;
    private final Linear attentionOutput;
    private final LayerNorm attentionNorm;
    private final Linear expansion;
    private final Linear contraction;
    private final LayerNorm outputNorm;
    private final ModelConfig.Activation activation;
    private final ModelConfig.Dropouts dropouts;

    EncoderLayer(WeightSet weights, ModelConfig config, ModelConfig.Dropouts dropouts, int index) {
        String name = prefix(index);
        String self = name + "attention.self.";
        int width = config.width();
        this.queryKeyValue = Linear.load(weights, width, width, self + "query", self + "key", self + "value");
        this.attentionOutput = Linear.load(weights, width, width, name + "attention.output.dense");
        this.attentionNorm = LayerNorm.load(weights, name + "attention.output.LayerNorm", width, config.normEpsilon());
        this.expansion = Linear.load(weights, width, config.feedForwardWidth(), name + "intermediate.dense");
        this.contraction = Linear.load(weights, config.feedForwardWidth(), width, name + "output.dense");
        this.outputNorm = LayerNorm.load(weights, name + "output.LayerNorm", width, config.normEpsilon());
        this.activation = config.activation();
        this.dropouts = dropouts;
    }

    static String prefix(int index) {
        return "encoder.layer." + index + ".";
    }

    /** [slots, width] to the rows that {@code wanted} picks from it. Only attention needs the other slots. */
    Tensor apply(Tensor states, Attention attention, UnaryOperator<Tensor> wanted, Pass pass) {
        Tensor mixed = attention.apply(queryKeyValue.apply(states), pass, dropouts.attention());
        Tensor attended =
                attentionNorm.apply(residual(wanted.apply(states), attentionOutput, wanted.apply(mixed), pass));
        Tensor expanded = Activations.apply(activation, expansion.apply(attended));
        return outputNorm.apply(residual(attended, contraction, expanded, pass));
    }

    private Tensor residual(Tensor states, Linear branch, Tensor input, Pass pass) {
        Pass.Dropped change = pass.drop(branch.apply(input), dropouts.hidden(), branch.type());
        return states.plus(change.values(), change.scale());
    }
}
