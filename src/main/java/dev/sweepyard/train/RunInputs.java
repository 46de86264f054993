package dev.sweepyard.train;

import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.metric.Metric;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.TrainingParameters;
import java.util.List;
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
    /** The task's encoding of rows that later runs will bring again. */
    public List<Tokens> encodeOnce(Task task, List<Row> rows) {
        int maxLength = settings.get(TrainingParameters.MAX_LENGTH);
        String method =
                Json.fingerprint(definition.name(), definition.encodingOf(settings), maxLength, task.addedTokens());
        return tokenizers.apply(maxLength).encodings().of(method, rows, task::encode);
    }

    public RunInputs with(Settings other) {
        return new RunInputs(definition, other, splits, metric, model, tokenizers, translator);
    }
}
