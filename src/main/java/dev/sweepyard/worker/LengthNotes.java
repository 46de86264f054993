package dev.sweepyard.worker;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.sweep.TokenLengths;
import dev.sweepyard.train.RunInputs;

/** What a run's log says of token lengths. Runs that encode the same rows alike share one count. */
final class LengthNotes {
    private record Key(String revision, Settings encoding, DataPlan data) {}

    private final Cache<Key, int[]> counted =
            CacheBuilder.newBuilder().maximumSize(64).softValues().build();

    String of(RunSpec spec, RunInputs run) {
        Key key = new Key(spec.model().revision(), run.definition().encodingOf(run.settings()), spec.data());
        int[] lengths = counted.asMap().computeIfAbsent(key, missing -> UncutEncoder.lengths(run));
        return TokenLengths.of(lengths, run.settings().get(TrainingParameters.MAX_LENGTH))
                .describe();
    }
}
