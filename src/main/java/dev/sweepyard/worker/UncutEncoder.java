package dev.sweepyard.worker;

import dev.sweepyard.data.Row;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.hub.HubSettings;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.hub.Models;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.serving.TaskKind;
import dev.sweepyard.sweep.TokenCounter;
import dev.sweepyard.train.Groundwork;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Task;
import java.util.List;
import java.util.stream.Stream;

/** Counts tokens by having the task encode its rows with no limit on their length. */
public final class UncutEncoder implements TokenCounter {
    private final Models models = new Models(HubSettings.from(System.getenv()));

    @Override
    public int[] count(TaskDefinition task, PinnedModel model, Settings settings, Splits splits) {
        ModelFiles files = models.fetchWithoutWeights(model);
        try (Tokenizer tokenizer = new Tokenizer(files, Tokenizer.UNLIMITED)) {
            return lengths(new RunInputs(
                    task,
                    settings,
                    splits,
                    task.metrics(splits.labels()).get(0),
                    files,
                    unlimited -> tokenizer,
                    (texts, source, target) -> texts));
        }
    }

    static int[] lengths(RunInputs run) {
        Settings uncut =
                run.definition().encodingOf(run.settings()).with(TrainingParameters.MAX_LENGTH, Tokenizer.UNLIMITED);
        Task task = TaskKind.of(run.definition())
                .toTrain()
                .apply(run.with(uncut), new Groundwork(List.of(), () -> new double[0][], () -> {}));
        List<Row> rows = Stream.of(
                        run.splits().train(),
                        run.splits().validation(),
                        run.splits().test())
                .flatMap(List::stream)
                .toList();
        List<Row> sample =
                Seeds.shuffled(rows, Seeds.random(0, "token lengths")).subList(0, Math.min(rows.size(), MOST_ROWS));
        return task.encode(sample).stream().mapToInt(Tokens::length).toArray();
    }
}
