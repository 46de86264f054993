package dev.sweepyard.model;

import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.Tensor;

/** What a transformer layer does to each token by itself: all but the attention, which is where families differ. */
final class LayerBody {
    private final Linear attentionOutput;
    private final LayerNorm attentionNorm;
    private final Linear expansion;
    private final Linear contraction;
    private final LayerNorm feedForwardNorm;
    private final ModelConfig.Activation activation;
    private final ModelConfig.Dropouts dropouts;
    private final double attentionOutputDropout;
    /** GPT-2 normalises the input of each branch; the others, each residual sum. */
    private final boolean normFirst;

    LayerBody(WeightSet weights, ModelConfig config, ModelConfig.Dropouts dropouts, String prefix) {
        LayerNames names = LayerNames.of(config.architecture());
        int width = config.width();
        int wide = config.feedForwardWidth();
        this.attentionOutput =
                dense(weights, config, config.heads() * config.headWidth(), width, prefix + names.attentionOutput());
        this.attentionNorm = LayerNorm.load(weights, prefix + names.attentionNorm(), width, config.normEpsilon());
        this.expansion = dense(weights, config, width, wide, prefix + names.expansion());
        this.contraction = dense(weights, config, wide, width, prefix + names.contraction());
        this.feedForwardNorm = LayerNorm.load(weights, prefix + names.feedForwardNorm(), width, config.normEpsilon());
        this.activation = config.activation();
        this.dropouts = dropouts;
        this.attentionOutputDropout = config.architecture() == Architecture.DISTILBERT ? 0 : dropouts.hidden();
        this.normFirst = config.architecture() == Architecture.GPT2;
    }

    /** What attention reads. */
    Tensor before(Tensor states) {
        return normFirst ? attentionNorm.apply(states) : states;
    }

    /** The layer's input and attention's output, for the same tokens, to the layer's output. */
    Tensor after(Tensor states, Tensor mixed, Pass pass) {
        Tensor sum = residual(states, attentionOutput, mixed, attentionOutputDropout, pass);
        Tensor attended = normFirst ? sum : attentionNorm.apply(sum);
        Tensor expanded =
                Activations.apply(activation, expansion.apply(normFirst ? feedForwardNorm.apply(attended) : attended));
        Tensor output =
                residual(attended, contraction, pass.dropout(expanded, dropouts.activation()), dropouts.hidden(), pass);
        return normFirst ? output : feedForwardNorm.apply(output);
    }

    private static Tensor residual(Tensor states, Linear branch, Tensor input, double dropout, Pass pass) {
        Pass.Dropped change = pass.drop(branch.apply(input), dropout, branch.type());
        return states.plus(change.values(), change.scale());
    }

    private static Linear dense(WeightSet weights, ModelConfig config, int inputs, int outputs, String name) {
        return config.architecture() == Architecture.GPT2
                ? Linear.loadInputsFirst(weights, inputs, outputs, name)
                : Linear.load(weights, inputs, outputs, name);
    }
}
