package dev.sweepyard.serving;

import dev.sweepyard.data.Labels;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Task;
import dev.sweepyard.train.TrainingFacts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * All that predicting with a run takes.
 *
 * @param checkpoints what its stages changed of the model, earliest first; none for an exported run
 */
public record TrainedRun(ModelFiles model, List<Path> checkpoints, Description description) {
    /**
     * The part that is no tensor.
     *
     * @param fitted the values that its decoding stage fitted
     * @param tokenizer equal for runs that have the same tokenizer
     */
    public record Description(
            String task,
            Settings settings,
            Labels labels,
            TrainingFacts facts,
            Map<String, Double> fitted,
            String tokenizer) {
        Description withTokenizer(String other) {
            return new Description(task, settings, labels, facts, fitted, other);
        }
    }

    RunInputs inputs(Tokenizers tokenizers) {
        TaskDefinition task = Tasks.named(description.task());
        Labels labels = description.labels();
        return new RunInputs(
                task,
                description.settings(),
                new Splits(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), labels),
                task.metrics(labels).get(0),
                model,
                tokenizers.of(model, description.tokenizer()),
                (texts, source, target) -> {
                    throw new IllegalStateException("predicting translates nothing");
                });
    }

    Task task(RunInputs inputs) {
        return TaskKind.of(inputs.definition()).trained().apply(inputs, description.facts());
    }
}
