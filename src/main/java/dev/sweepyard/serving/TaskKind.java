package dev.sweepyard.serving;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.sweepyard.data.Row;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.recipe.RelationDefinition;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.relation.RelationTask;
import dev.sweepyard.similarity.SimilarityTask;
import dev.sweepyard.train.Groundwork;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Task;
import dev.sweepyard.train.TrainingFacts;
import java.util.List;
import java.util.function.BiFunction;

/** The ways to get at a task's code, by its name. */
public record TaskKind(
        BiFunction<RunInputs, Groundwork, Task> toTrain,
        Facts facts,
        BiFunction<RunInputs, TrainingFacts, Task> trained) {
    private static final ImmutableMap<String, TaskKind> ALL = ImmutableMap.of(
            SimilarityDefinition.NAME,
            new TaskKind(
                    (run, groundwork) -> new SimilarityTask(run),
                    (settings, config, train) -> TrainingFacts.NONE,
                    (run, facts) -> new SimilarityTask(run)),
            RelationDefinition.NAME,
            new TaskKind(RelationTask::new, RelationTask::factsOf, RelationTask::trained));

    /** What a run takes from its training rows. */
    public interface Facts {
        TrainingFacts of(Settings settings, ModelConfig config, List<Row> train);
    }

    public static TaskKind of(TaskDefinition task) {
        return requireNonNull(ALL.get(task.name()));
    }
}
