package dev.sweepyard.train;

import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.metric.Metric;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import java.util.function.IntFunction;

/**
 * What every stage of a run draws on.
 *
 * @param tokenizers the model's tokenizer for a maximum length
 */
public record RunInputs(
        TaskDefinition definition,
        Settings settings,
        Splits splits,
        Metric metric,
        ModelFiles model,
        IntFunction<Tokenizer> tokenizers,
        Translator translator) {
    public RunInputs with(Settings other) {
        return new RunInputs(definition, other, splits, metric, model, tokenizers, translator);
    }
}
