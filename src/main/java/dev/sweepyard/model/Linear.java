package dev.sweepyard.model;

import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;

/** A dense layer. The weight is [outputs, inputs]. */
public record Linear(Weight weight, Weight bias, DataType type) {
    /** Pretrained layers, joined into one if there are several. */
    static Linear load(WeightSet weights, int inputs, int outputs, String... names) {
        DataType type = weights.productType();
        return new Linear(
                weights.load(Arrays.stream(names).map(name -> name + ".weight").toList(), type, outputs, inputs),
                weights.load(Arrays.stream(names).map(name -> name + ".bias").toList(), type, outputs),
                type);
    }

    /** A layer of a head. It is small, and its output is the prediction, so it stays in fp32. */
    public static Linear ofHead(WeightSet weights, int inputs, int outputs, String name, Initializer initializer) {
        return new Linear(
                weights.loadOrCreate(
                        name + ".weight",
                        DataType.FLOAT32,
                        () -> initializer.matrix(name, outputs, inputs),
                        outputs,
                        inputs),
                weights.loadOrCreate(name + ".bias", DataType.FLOAT32, Initializer.constant(0, outputs), outputs),
                DataType.FLOAT32);
    }

    public Tensor apply(Tensor input) {
        return input.to(type).linear(weight.value(), bias.value());
    }

    /** Makes every later output scale times what it would have been, plus shift. */
    public void rescale(double scale, double shift) {
        Scope.run(() -> {
            weight.assign(weight.master().times(scale));
            bias.assign(bias.master().times(scale).plus(shift));
        });
    }
}
