package dev.sweepyard.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.Limitation;
import dev.sweepyard.hub.PinnedModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Everything that determines a run's result. */
public record RunSpec(String task, Settings settings, PinnedModel model, DataPlan data, String metric) {
    /** Raise this when a change to training makes stored stages differ from what would be computed now. */
    private static final int ENGINE_VERSION = 1;

    /** What a stage is for, in the order in which they come. */
    public enum Kind {
        TAPT,
        /** Fine-tuning whose predictions, and not its weights, the run's own fine-tuning draws on. */
        FIRST_PASS,
        FINE_TUNING,
        /** Adjusts the predictions of the best fine-tuning stage. */
        DECODING
    }

    /**
     * One stage of a run.
     *
     * @param key names the stage by all that leads up to its result, and by nothing later
     * @param objective the name of its loss
     */
    public record Stage(Kind kind, String key, String objective, Settings settings) {}

    /** A trial's runs: one for each fold and seed. */
    public List<RunSpec> expand() {
        return IntStream.range(0, settings.find(TrainingParameters.REPEATS).orElse(1))
                .boxed()
                .flatMap(repeat -> data.eachFold().stream()
                        .map(fold -> on(fold.fold(), settings.get(TrainingParameters.SEED) + repeat)))
                .toList();
    }

    /** One of a trial's runs. The fold is 0 if there are none. */
    public RunSpec on(int fold, int seed) {
        // A seed near the largest int wraps round to 0.
        return new RunSpec(
                task,
                settings.with(TrainingParameters.SEED, seed & Integer.MAX_VALUE),
                model,
                data.inFold(fold),
                metric);
    }

    /** In bytes, the least that a worker needs. Activations are left out, as batches can be split until they fit. */
    public long memoryNeeded() {
        boolean tapt = settings.get(TaptParameters.EPOCHS) > 0;
        int frozen = tapt ? 0 : settings.get(TrainingParameters.FREEZE_LAYERS);
        long trained = (model.layers() - frozen) * model.layerWeights() + (tapt ? model.tableWeights() : 0);
        // A trained weight has its master, its working copy, its gradient and Adam's two moments.
        return 16 * trained + 4L * frozen * model.layerWeights();
    }

    public List<Stage> stages() {
        TaskDefinition definition = Tasks.named(task);
        List<Stage> stages = new ArrayList<>();
        String key = Json.fingerprint(ENGINE_VERSION, model.revision(), settings.get(TrainingParameters.PRECISION));
        if (settings.get(TaptParameters.EPOCHS) > 0) {
            key = Json.fingerprint(key, task, pretrainingData(), settings.only(TaptParameters.ALL));
            String objective = model.limitations().contains(Limitation.CANNOT_FILL_MASKS) ? "next_token" : "mlm";
            stages.add(new Stage(Kind.TAPT, key, objective, settings));
        }
        Optional<Settings> firstPass = definition.firstPass(settings);
        if (firstPass.isPresent()) {
            key = addFineTuning(stages, Kind.FIRST_PASS, key, firstPass.get());
        }
        String trained = addFineTuning(stages, Kind.FINE_TUNING, key, settings);
        definition
                .decoding(settings)
                .ifPresent(name -> stages.add(new Stage(
                        Kind.DECODING,
                        Json.fingerprint(trained, settings.only(definition.decodingParameters())),
                        name,
                        settings)));
        return stages;
    }

    /** Returns the last key. The kind is no part of a key, so a first pass is shared with the trial that it equals. */
    private String addFineTuning(List<Stage> stages, Kind kind, String parent, Settings trial) {
        TaskDefinition definition = Tasks.named(task);
        StageParameters declared = definition.stageParameters();
        String key = parent;
        for (Settings stage : declared.expand(trial)) {
            Settings own = stage.only(definition.parameters().stream()
                            .filter(parameter -> parameter.hasEffectIn(stage))
                            .toList())
                    .without(TaptParameters.ALL)
                    .without(definition.decodingParameters())
                    .without(List.of(TrainingParameters.MODEL_NAME, TrainingParameters.REPEATS));
            key = Json.fingerprint(key, task, data.readByFineTuning(), metric, own);
            stages.add(new Stage(kind, key, stage.get(declared.loss()), stage));
        }
        return key;
    }

    /** All the text is the same however train is split, so then the folds share one TAPT. */
    private JsonNode pretrainingData() {
        return Json.tree(
                settings.get(TaptParameters.TEXT) == TaptParameters.TextScope.ALL
                        ? Arrays.asList(data.train(), data.validation(), data.test(), data.unlabelled())
                        : data.trainingText());
    }
}
