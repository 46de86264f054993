package dev.sweepyard.recipe;

import static dev.sweepyard.recipe.TrainingParameters.DECAY_MODE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.TrainingParameters.DecayMode;
import dev.sweepyard.recipe.TrainingParameters.OptimizerKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns a point of the search space into all the values that its trial really uses, and no others. */
public final class Recipe {
    private Recipe() {}

    /** Two points that would train alike give equal settings. */
    public static Settings resolve(TaskDefinition task, Settings point, PinnedModel model) {
        Map<String, JsonNode> values = new HashMap<>();
        List<Settings> stages = task.stageParameters().expand(point);
        for (Parameter<?> parameter : task.parameters()) {
            if (stages.stream().anyMatch(parameter::hasEffectIn)) {
                point.find(parameter).ifPresent(value -> values.put(parameter.name(), Json.tree(value)));
            }
        }
        Settings settings = new Settings(values);
        boolean adamw = settings.get(TrainingParameters.OPTIMIZER) == OptimizerKind.ADAMW;
        settings =
                settings.with(DECAY_MODE, settings.find(DECAY_MODE).orElse(adamw ? DecayMode.DECOUPLED : DecayMode.L2));
        for (Parameter<Integer> length : List.of(TrainingParameters.MAX_LENGTH, TaptParameters.MAX_LENGTH)) {
            if (values.containsKey(length.name())) {
                settings = settings.with(length, Math.min(settings.get(length), model.maxLength()));
            }
        }
        if (settings.find(TrainingParameters.WARMUP_STEPS).isPresent()) {
            settings = settings.without(List.of(TrainingParameters.WARMUP_RATIO));
        }
        if (settings.find(TrainingParameters.HIDDEN_DROPOUT).isPresent()
                && settings.find(TrainingParameters.ATTENTION_DROPOUT).isPresent()) {
            settings = settings.without(List.of(TrainingParameters.DROPOUT));
        }
        check(task, settings, model);
        return withStagesSpeltOut(task.stageParameters(), settings);
    }

    private static void check(TaskDefinition task, Settings settings, PinnedModel model) {
        int frozen = settings.get(TrainingParameters.FREEZE_LAYERS);
        if (frozen > model.layers()) {
            throw new BadInputException("freeze_layers is %d, but %s has %d layers."
                    .formatted(frozen, settings.get(TrainingParameters.MODEL_NAME), model.layers()));
        }
        if (settings.get(TrainingParameters.HEAD_BATCH_NORM) && settings.get(TrainingParameters.BATCH_SIZE) < 2) {
            throw new BadInputException("head_batch_norm needs a batch_size of 2 or more.");
        }
        new ModelFit(settings, model.limitations()).check();
        task.stageParameters().expand(settings).forEach(task::check);
    }

    /** One stage becomes plain parameters. Of several, each gets all its values, and those that they share stay plain too. */
    private static Settings withStagesSpeltOut(StageParameters declared, Settings settings) {
        List<Settings> stages = declared.expand(settings);
        Settings first = stages.get(0);
        if (stages.size() == 1) {
            return first;
        }
        List<Parameter<?>> varying = declared.overridable().stream()
                .filter(parameter ->
                        stages.stream().anyMatch(stage -> !stage.get(parameter).equals(first.get(parameter))))
                .toList();
        return first.without(varying)
                .with(
                        declared.stages(),
                        stages.stream()
                                .map(stage -> stage.only(declared.overridable()))
                                .toList());
    }
}
