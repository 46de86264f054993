package dev.sweepyard.train;

import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import java.nio.file.Path;
import java.util.List;

/**
 * One stage's place in its run.
 *
 * @param ordinal how many fine-tuning stages came before
 * @param parents the checkpoints of the stages before, earliest first
 * @param checkpoint where to write this stage's
 */
public record StageInputs(
        RunInputs run, Settings settings, int ordinal, List<Path> parents, Path checkpoint, StageListener listener) {
    /** An empty set in the current scope, to be loaded from the model as the earlier stages left it. */
    public WeightSet newWeights() {
        return new WeightSet(new Checkpoint(run.model(), parents), settings.get(TrainingParameters.PRECISION));
    }
}
