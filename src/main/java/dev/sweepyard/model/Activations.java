package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.Tensor;

/** The activations that a {@code config.json} can name. */
public final class Activations {
    private Activations() {}

    public static Tensor apply(ModelConfig.Activation activation, Tensor input) {
        return switch (activation) {
            case GELU -> input.gelu(false);
            case GELU_NEW -> input.gelu(true);
            case RELU -> input.relu();
        };
    }
}
