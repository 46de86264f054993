package dev.sweepyard.model;

import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;

/** One layer of a {@link StackEncoder}. */
final class EncoderLayer {
    /** From the layer's input, and the dense layer that makes its queries, keys and values side by side. */
    interface Mixer {
        Tensor mix(Tensor input, Linear queryKeyValue);
    }

    private final Linear queryKeyValue;
    private final LayerBody body;

    EncoderLayer(WeightSet weights, ModelConfig config, ModelConfig.Dropouts dropouts, int index) {
        String prefix = LayerNames.prefix(config, index);
        String[] names = LayerNames.of(config.architecture()).queryKeyValue().stream()
                .map(name -> prefix + name)
                .toArray(String[]::new);
        int width = config.width();
        this.queryKeyValue = config.architecture() == Architecture.GPT2
                ? Linear.loadInputsFirst(weights, width, 3 * width, names[0])
                : Linear.load(weights, width, width, names);
        this.body = new LayerBody(weights, config, dropouts, prefix);
    }

    /**
     * [rows, width] to the outputs for the {@code wanted} ones among them. Only attention needs the others.
     *
     * @param attention gives just those rows too
     */
    Tensor apply(Tensor states, Mixer attention, Tensor wanted, Pass pass) {
        return Scope.keep(() ->
                body.after(wanted, attention.mix(body.before(states).to(queryKeyValue.type()), queryKeyValue), pass));
    }
}
