package dev.sweepyard.sweep;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.Recipe;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.search.Hyperband;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A sweep's first trials, resolved before anything is stored, to find values that cannot work together.
 *
 * @param trials those that differ from each other
 */
public record TrialPreview(SweepFile file, Map<String, PinnedModel> models, Map<Point, Settings> trials) {
    private static final int SEARCHED_POINTS = 500;
    private static final int PROBED_VALUES = 16;

    public static TrialPreview of(SweepFile file, Map<String, PinnedModel> models) {
        Map<Settings, Point> seen = new HashMap<>();
        Map<Point, Settings> trials = new LinkedHashMap<>();
        try {
            file.samplePoints(SEARCHED_POINTS).forEach(point -> {
                Settings settings = resolve(file, models, point);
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
        return new TrialPreview(file, models, trials);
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
        List<String> notices = new ArrayList<>();
        Hyperband hyperband = file.hyperband();
        if (hyperband != null && rungsInUse().isEmpty()) {
            notices.add(
                    "early_terminate will stop nothing: its first rung is at epoch %d, and the longest trial has %d. An iteration is one epoch."
                            .formatted(hyperband.rungs().get(0), longestEpochs()));
        }
        // The first points of a large grid do not show what its later ones use.
        if (file.method() != SweepFile.Method.GRID
                || Objects.requireNonNullElse(file.plannedTrials(), 0) <= SEARCHED_POINTS) {
            file.axes().stream()
                    .filter(axis -> !hasEffect(axis))
                    .forEach(axis -> notices.add(axis.place()
                            .notice("this has no effect, as "
                                    + axis.parameter()
                                            .condition()
                                            .map(needed -> "it is used only when " + needed)
                                            .orElse("other settings or the model's limit override it")
                                    + ".")));
        }
        return notices;
    }

    private boolean hasEffect(SweptParameter axis) {
        List<JsonNode> values = Stream.concat(
                        axis.distribution().landmarks().stream(),
                        Stream.of(axis.distribution().quantile(0.4)))
                .distinct()
                .limit(PROBED_VALUES)
                .toList();
        if (axis.parameter().equals(TrainingParameters.MODEL_NAME) || (file.method() == null && values.size() > 1)) {
            return true;
        }
        if (values.size() == 1) {
            return values.get(0).isNull()
                    || file.task().stageParameters().overridable().contains(axis.parameter())
                    || axis.parameter().equals(file.task().stageParameters().stages())
                    || trials.values().stream()
                            .anyMatch(trial ->
                                    trial.values().containsKey(axis.parameter().name()));
        }
        return trials.keySet().stream()
                .filter(point -> point.values().containsKey(axis.key()))
                .anyMatch(point -> {
                    try {
                        return values.stream()
                                        .map(value -> point.with(axis.key(), value))
                                        .map(other -> resolve(file, models, other))
                                        .distinct()
                                        .count()
                                > 1;
                    } catch (BadInputException refusedOnlyWithSome) {
                        return true;
                    }
                });
    }

    private static Settings resolve(SweepFile file, Map<String, PinnedModel> models, Point point) {
        return Recipe.resolve(file.task(), point.settings(), requireNonNull(models.get(point.modelName())));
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
