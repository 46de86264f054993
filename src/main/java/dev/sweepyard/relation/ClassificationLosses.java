package dev.sweepyard.relation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.sweepyard.recipe.RelationDefinition;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.train.Example;
import dev.sweepyard.train.Loss;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** The losses of relation extraction, by their names in a sweep file. */
final class ClassificationLosses {
    /** Keeps the gradient of a power below 1 finite where a row is certain. */
    private static final double LEAST_DOUBT = 1e-12;

    private static final ImmutableMap<String, Function<Settings, Loss>> LOSSES = ImmutableMap.of(
            "cross_entropy",
                    settings -> rowwise((logits, labels) ->
                            logits.crossEntropy(labels, settings.get(RelationDefinition.LABEL_SMOOTHING))),
            "focal",
                    settings -> rowwise((logits, labels) ->
                            focal(logits.crossEntropy(labels, 0), settings.get(RelationDefinition.FOCAL_GAMMA))));

    private ClassificationLosses() {}

    static Loss of(Settings stage) {
        return requireNonNull(LOSSES.get(stage.get(RelationDefinition.STAGES.loss())))
                .apply(stage);
    }

    private static Tensor focal(Tensor crossEntropy, double gamma) {
        Tensor doubt = crossEntropy.times(-1).exp().times(-1).plus(1); // 1 - p
        return doubt.atLeast(LEAST_DOUBT).power(gamma).times(crossEntropy);
    }

    private static Loss rowwise(BinaryOperator<Tensor> error) {
        return (logits, batch) -> error.apply(
                        logits,
                        Tensor.indices(batch.stream()
                                .mapToInt(example -> (int) example.label())
                                .toArray()))
                .reshape(-1, 1)
                .times(Example.column(batch, Example::weight))
                .mean();
    }
}
