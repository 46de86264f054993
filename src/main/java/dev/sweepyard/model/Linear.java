package dev.sweepyard.model;

import dev.sweepyard.hub.Architecture;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;
import java.util.List;

/**
 * A dense layer.
 *
 * @param inputsFirst whether the weight is [inputs, outputs], as GPT-2 stores it, and not [outputs, inputs]
 */
public record Linear(Weight weight, Weight bias, DataType type, boolean inputsFirst) {
    /** Pretrained layers, joined into one if there are several. */
    static Linear load(WeightSet weights, int inputs, int outputs, String... names) {
        DataType type = weights.productType();
        return new Linear(
                weights.loadDense(
                        Arrays.stream(names).map(name -> name + ".weight").toList(), outputs, inputs),
                weights.load(Arrays.stream(names).map(name -> name + ".bias").toList(), type, outputs),
                type,
                false);
    }

    static Linear loadInputsFirst(WeightSet weights, int inputs, int outputs, String name) {
        DataType type = weights.productType();
        return new Linear(
                weights.load(List.of(name + ".weight"), type, inputs, outputs),
                weights.load(List.of(name + ".bias"), type, outputs),
                type,
                true);
    }

    /** A layer of a head. It is small, and its output is the prediction, so it stays in fp32. */
    public static Linear ofHead(WeightSet weights, int inputs, int outputs, String name, Initializer initializer) {
        return new Linear(
                headMatrix(weights, inputs, outputs, name, initializer),
                weights.loadOrCreate(name + ".bias", DataType.FLOAT32, Initializer.constant(0, outputs), outputs),
                DataType.FLOAT32,
                false);
    }

    /** An output layer that learns no bias. Only {@link #rescale} can give it one. */
    static Linear ofHeadWithoutBias(WeightSet weights, int inputs, int outputs, String name, Initializer initializer) {
        return new Linear(
                headMatrix(weights, inputs, outputs, name, initializer),
                weights.statistic(Architecture.OUTPUT_SHIFT, Initializer.constant(0, outputs), outputs),
                DataType.FLOAT32,
                false);
    }

    private static Weight headMatrix(WeightSet weights, int inputs, int outputs, String name, Initializer initializer) {
        return weights.loadOrCreate(
                name + ".weight", DataType.FLOAT32, () -> initializer.matrix(name, outputs, inputs), outputs, inputs);
    }

    public Tensor apply(Tensor input) {
        Tensor cast = input.to(type);
        return inputsFirst
                ? bias.value().plusMatmul(cast, weight.value())
                : weight.arranged()
                        .map(matrix -> matrix.linear(cast, bias.value()))
                        .orElseGet(() -> cast.linear(weight.value(), bias.value()));
    }

    /** Makes every later output scale times what it would have been, plus shift. */
    public void rescale(double scale, double shift) {
        Scope.run(() -> {
            weight.assign(weight.master().times(scale));
            bias.assign(bias.master().times(scale).plus(shift));
        });
    }
}
