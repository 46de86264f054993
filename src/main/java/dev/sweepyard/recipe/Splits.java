package dev.sweepyard.recipe;

import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A sweep's rows, with categories numbered. A file that the sweep does not have is an empty list.
 *
 * @param validationPositions where the validation rows stand in the file that they came from
 */
public record Splits(
        List<Row> train,
        List<Row> validation,
        List<Integer> validationPositions,
        List<Row> test,
        List<Row> unlabelled,
        List<Row> synonyms,
        Labels labels) {
    public List<Integer> testPositions() {
        return IntStream.range(0, test.size()).boxed().toList();
    }
}
