package dev.sweepyard.sweep;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.Recipe;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.search.Hyperband;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A sweep's first trials, resolved before anything is stored, to find values that cannot work together.
 *
 * @param trials those that differ from each other
 */
public record TrialPreview(SweepFile file, Map<Point, Settings> trials) {
    private static final int SEARCHED_POINTS = 500;

    public static TrialPreview of(SweepFile file, Map<String, PinnedModel> models) {
        Map<Settings, Point> seen = new HashMap<>();
        Map<Point, Settings> trials = new LinkedHashMap<>();
        try {
            file.samplePoints(SEARCHED_POINTS).forEach(point -> {
                Settings settings =
                        Recipe.resolve(file.task(), point.settings(), requireNonNull(models.get(point.modelName())));
                Point twin = seen.putIfAbsent(settings, point);
                if (twin == null) {
                    trials.put(point, settings);
                } else if (point.name() != null) {
                    throw new BadInputException("the trials '" + twin.name() + "' and '" + point.name()
                            + "' have the same settings. Change or remove one.");
                }
            });
        } catch (BadInputException e) {
            throw new BadInputException(file.name() + ": " + e.getMessage(), e);
        }
        return new TrialPreview(file, trials);
    }

    /** The rungs that some trial reaches before its last epoch. */
    public List<Integer> rungsInUse() {
        Hyperband hyperband = file.hyperband();
        int longest = longestEpochs();
        return hyperband == null
                ? List.of()
                : hyperband.rungs().stream()
                        .distinct()
                        .filter(rung -> rung < longest)
                        .toList();
    }

    public List<String> notices() {
        Hyperband hyperband = file.hyperband();
        return hyperband == null || !rungsInUse().isEmpty()
                ? List.of()
                : List.of(
                        "early_terminate will stop nothing: its first rung is at epoch %d, and the longest trial has %d. An iteration is one epoch."
                                .formatted(hyperband.rungs().get(0), longestEpochs()));
    }

    private int longestEpochs() {
        return trials.values().stream()
                .mapToInt(trial -> file.task().stageParameters().expand(trial).stream()
                        .mapToInt(stage -> stage.get(TrainingParameters.EPOCHS))
                        .sum())
                .max()
                .orElse(0);
    }
}
