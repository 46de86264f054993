package dev.sweepyard.recipe;

import dev.sweepyard.data.Json;
import dev.sweepyard.hub.PinnedModel;
import java.util.ArrayList;
import java.util.List;

/** Everything that determines a run's result. */
public record RunSpec(String task, Settings settings, PinnedModel model, DataPlan data, String metric) {
    /** Raise this when a change to training makes stored stages differ from what would be computed now. */
    private static final int ENGINE_VERSION = 1;

    /** What a stage optimises. */
    public enum Kind {
        TAPT,
        FINE_TUNING
    }

    /**
     * One stage of a run.
     *
     * @param key names the stage by all that leads up to its result, and by nothing later
     * @param objective the name of its loss
     */
    public record Stage(Kind kind, String key, String objective, Settings settings) {}

    public List<Stage> stages() {
        TaskDefinition definition = Tasks.named(task);
        StageParameters declared = definition.stageParameters();
        List<Stage> stages = new ArrayList<>();
        String parent = Json.fingerprint(ENGINE_VERSION, model.revision(), settings.get(TrainingParameters.PRECISION));
        if (settings.get(TaptParameters.EPOCHS) > 0) {
            parent = Json.fingerprint(parent, task, pretrainingData(), settings.only(TaptParameters.ALL));
            stages.add(new Stage(Kind.TAPT, parent, "mlm", settings));
        }
        for (Settings stage : declared.expand(settings)) {
            Settings own = stage.only(definition.parameters().stream()
                            .filter(parameter -> parameter.hasEffectIn(stage))
                            .toList())
                    .without(TaptParameters.ALL)
                    .without(List.of(TrainingParameters.MODEL_NAME));
            DataPlan read = new DataPlan(
                    data.train(), data.validation(), data.holdout(), data.seed(), data.test(), null, data.synonyms());
            parent = Json.fingerprint(parent, task, read, metric, own);
            stages.add(new Stage(Kind.FINE_TUNING, parent, stage.get(declared.loss()), stage));
        }
        return stages;
    }

    private DataPlan pretrainingData() {
        boolean all = settings.get(TaptParameters.TEXT) == TaptParameters.TextScope.ALL;
        return new DataPlan(
                data.train(),
                all ? data.validation() : null,
                data.holdout(),
                data.seed(),
                all ? data.test() : null,
                data.unlabelled(),
                null);
    }
}
