package dev.sweepyard.model;

import dev.sweepyard.data.Seeds;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.Random;
import java.util.function.Supplier;

/** Starting values for new matrices. Each depends on the seed and its own name only. */
public record Initializer(TrainingParameters.HeadInit kind, double deviation, long seed) {
    Tensor matrix(String name, int outputs, int inputs) {
        Random random = Seeds.random(seed, name);
        double xavierBound = Math.sqrt(6.0 / (inputs + outputs));
        float[] values = new float[outputs * inputs];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float)
                    switch (kind) {
                        case NORMAL -> random.nextGaussian() * deviation;
                        case XAVIER -> (2 * random.nextDouble() - 1) * xavierBound;
                    };
        }
        return Tensor.of(values, outputs, inputs);
    }

    static Supplier<Tensor> constant(double value, long... shape) {
        return () -> Tensor.zeros(DataType.FLOAT32, shape).plus(value);
    }
}
