package dev.sweepyard.model;

import dev.sweepyard.data.Seeds;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Starting values for new matrices. Each depends on the seed and its own name only. */
public record Initializer(TrainingParameters.HeadInit kind, double deviation, long seed) {
    Tensor matrix(String name, int outputs, int inputs) {
        return switch (kind) {
            case NORMAL -> drawn(name, random -> random.nextGaussian() * deviation, outputs, inputs);
            case XAVIER -> uniform(name, Math.sqrt(6.0 / (inputs + outputs)), outputs, inputs);
        };
    }

    Tensor uniform(String name, double bound, long... shape) {
        return drawn(name, random -> (2 * random.nextDouble() - 1) * bound, shape);
    }

    private Tensor drawn(String name, ToDoubleFunction<Random> draw, long... shape) {
        Random random = Seeds.random(seed, name);
        float[] values = new float[Math.toIntExact(Arrays.stream(shape).reduce(1, Math::multiplyExact))];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) draw.applyAsDouble(random);
        }
        return Tensor.of(values, shape);
    }

    static Supplier<Tensor> constant(double value, long... shape) {
        return () -> Tensor.zeros(DataType.FLOAT32, shape).plus(value);
    }
}
