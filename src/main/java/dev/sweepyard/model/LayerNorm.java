package dev.sweepyard.model;

import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.List;

/** Layer normalisation over the last axis, in fp32. */
public record LayerNorm(Weight weight, Weight bias, double epsilon) {
    static LayerNorm load(WeightSet weights, String name, int width, double epsilon) {
        return new LayerNorm(
                weights.load(List.of(name + ".weight"), DataType.FLOAT32, width),
                weights.load(List.of(name + ".bias"), DataType.FLOAT32, width),
                epsilon);
    }

    public static LayerNorm ofHead(WeightSet weights, String name, int width, double epsilon) {
        return new LayerNorm(
                weights.loadOrCreate(name + ".weight", DataType.FLOAT32, Initializer.constant(1, width), width),
                weights.loadOrCreate(name + ".bias", DataType.FLOAT32, Initializer.constant(0, width), width),
                epsilon);
    }

    public Tensor apply(Tensor input) {
        return input.layerNorm(weight.value(), bias.value(), epsilon);
    }
}
