package dev.sweepyard.sweep;

import dev.sweepyard.config.JvmOnly;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import java.util.Optional;

/** Counts tokens with a model's own tokenizer, for those who may not link to it. The native build has none. */
public interface TokenCounter {
    /** Of more rows, so many are drawn. That gives a share to within 1.4 points, 19 times in 20. */
    int MOST_ROWS = 5000;

    static Optional<TokenCounter> find() {
        return JvmOnly.find(TokenCounter.class, "dev.sweepyard.worker.UncutEncoder");
    }

    /** The uncut lengths of training, validation and test rows, as the task encodes them under these settings. */
    int[] count(TaskDefinition task, PinnedModel model, Settings settings, Splits splits);
}
