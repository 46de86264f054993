package dev.sweepyard.similarity;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.train.Example;
import dev.sweepyard.train.Loss;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** The losses of similarity, by their names in a sweep file. */
final class RegressionLosses {
    private static final ImmutableMap<String, Function<Settings, Loss>> LOSSES = ImmutableMap.of(
            "mse", settings -> rowwise((outputs, labels) -> square(outputs.minus(labels))),
            "l1", settings -> rowwise((outputs, labels) -> outputs.minus(labels).abs()),
            "huber",
                    settings -> rowwise(
                            (outputs, labels) -> outputs.huber(labels, settings.get(SimilarityDefinition.HUBER_DELTA))),
            "plcc", settings -> new CorrelationLoss(r -> r),
            "plcc_squared", settings -> new CorrelationLoss(RegressionLosses::square));

    private RegressionLosses() {}

    static Loss of(Settings stage) {
        return requireNonNull(LOSSES.get(stage.get(SimilarityDefinition.STAGES.loss())))
                .apply(stage);
    }

    private static Loss rowwise(BinaryOperator<Tensor> error) {
        return (outputs, batch) -> error.apply(outputs, Example.column(batch, Example::label))
                .times(Example.column(batch, Example::weight))
                .mean();
    }

    private static Tensor square(Tensor values) {
        return values.times(values);
    }
}
