package dev.sweepyard.train;

import dev.sweepyard.data.Row;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** An encoded training row, with its weight in the loss. Weights average 1 over the training set. */
public record Example(Tokens tokens, double label, double weight) {
    /** The classes say which rows count as having the same label, for {@code label_weights}. */
    public static List<Example> of(List<Row> rows, List<Tokens> tokens, int[] classes, Settings settings) {
        double[] weights = LabelWeighting.weights(classes, settings.get(TrainingParameters.LABEL_WEIGHTS));
        return IntStream.range(0, rows.size())
                .mapToObj(i -> new Example(tokens.get(i), rows.get(i).gold(), weights[i]))
                .toList();
    }

    /** [batch, 1] */
    public static Tensor column(List<Example> batch, ToDoubleFunction<Example> value) {
        return Tensor.of(
                com.google.common.primitives.Floats.toArray(
                        batch.stream().map(value::applyAsDouble).toList()),
                batch.size(),
                1);
    }
}
