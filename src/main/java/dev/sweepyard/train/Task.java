package dev.sweepyard.train;

import dev.sweepyard.data.Row;
import dev.sweepyard.model.ExtendedTable;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What a task gives the fine-tuning loop. One instance serves all the stages of a run. */
public interface Task {
    /** The training rows, augmented and encoded. */
    List<Example> trainingExamples();

    /** Rows to predict, encoded as they are. */
    List<Tokens> encode(List<Row> rows);

    /** Those that {@link #encode} numbers after the model's own. */
    default List<String> addedTokens() {
        return List.of();
    }

    int outputCount();

    default ExtendedTable.Additions embeddingAdditions() {
        return ExtendedTable.Additions.NONE;
    }

    Loss loss(Settings stage);

    /** Called at each evaluation, with a function that gives the head's present outputs. */
    Readout fitReadout(Settings stage, Function<List<Tokens>, double[][]> outputs);

    /** Adjusts the best checkpoint's predictions, if the task's definition asks for a stage to do so. */
    default Decoded decode(double[][] validation, double[][] test, Function<List<Tokens>, double[][]> outputs) {
        return new Decoded(validation, Optional.empty(), test, Map.of());
    }

    /** The final predictions for new rows, [rows][outputs], given the values that {@link #decode} fitted. */
    default double[][] predict(List<Row> rows, Map<String, Double> fitted, Function<List<Tokens>, double[][]> outputs) {
        return outputs.apply(encode(rows));
    }

    /** What a user of Transformers must give the tokenizer to get the tokens of {@link #encode}. */
    LibraryInput libraryInput();
}
