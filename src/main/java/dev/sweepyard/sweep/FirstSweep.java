package dev.sweepyard.sweep;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Dialect;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Writes a first sweep for a data file: its task by its columns, a model by its script, and a length by its size. */
public final class FirstSweep {
    private static final int FEW_ROWS = 1000;
    private static final int MANY_ROWS = 20_000;
    private static final int SAMPLED_ROWS = 2000;

    private FirstSweep() {}

    /** The path is the data's, as the sweep file must write it. */
    public static String write(DataFile data, String path, Optional<String> model, Map<String, String> columns) {
        List<String> complaints = new ArrayList<>();
        for (TaskDefinition task : Tasks.ALL.values()) {
            List<Row> rows;
            Dialect dialect;
            try {
                dialect = Dialects.ofOptions(task.name(), data.dialect().encodingName(), Json.write(columns));
                rows = task.read(new DataFile(data.bytes(), data.name(), dialect));
            } catch (BadInputException e) {
                complaints.add("As " + task.name() + ": " + e.getMessage());
                continue;
            }
            DataFiles.Role.TRAIN.check(data.name(), rows);
            return text(task, rows, Json.write(path) + settings(dialect), model.orElseGet(() -> modelFor(task, rows)));
        }
        throw new BadInputException(data.name() + " cannot be read for any task.\n" + String.join("\n", complaints));
    }

    private static String text(TaskDefinition task, List<Row> rows, String train, String model) {
        boolean few = rows.size() < FEW_ROWS;
        int epochs = few ? 8 : rows.size() < MANY_ROWS ? 4 : 3;
        return """
                # A first sweep for %d rows. `sweepyard check` shows what it would run, and `sweepyard run` runs it.
                task: %s
                data:
                  train: %s
                  validation: %s # or a file
                  # test: test.csv
                method: bayes
                metric: {name: %s}
                run_cap: 16
                early_terminate: {type: hyperband, min_iter: %d, eta: 2}
                parameters:
                  model_name: {value: %s}
                  learning_rate: {distribution: log_uniform_values, min: 1.0e-5, max: 1.0e-4}
                  batch_size: {values: [16, 32]}
                  epochs: {value: %d}
                %sensemble: {top_k: 3}
                """.formatted(
                        rows.size(),
                        task.name(),
                        train,
                        few ? "{folds: 3}" : "{holdout: 0.1}",
                        task.objectiveNames().get(0),
                        few ? 3 : 1,
                        Json.write(model),
                        epochs,
                        task.worthSearching().indent(2));
    }

    /** Further lines of the {@code data} section. */
    private static String settings(Dialect dialect) {
        return (dialect.encoding().equals(Dialect.USUAL.encoding()) ? "" : "\n  encoding: " + dialect.encodingName())
                + (dialect.columns().isEmpty() ? "" : "\n  columns: " + Json.write(new TreeMap<>(dialect.columns())));
    }

    private static String modelFor(TaskDefinition task, List<Row> rows) {
        int[] letters = rows.stream()
                .limit(SAMPLED_ROWS)
                .flatMap(row -> task.sentences(row).stream())
                .flatMapToInt(String::codePoints)
                .filter(Character::isLetter)
                .toArray();
        long hangul = Arrays.stream(letters)
                .filter(letter -> Character.UnicodeScript.of(letter) == Character.UnicodeScript.HANGUL)
                .count();
        return 2 * hangul > letters.length ? "klue/roberta-base" : "FacebookAI/xlm-roberta-base";
    }
}
