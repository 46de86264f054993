package dev.sweepyard.pretraining;

import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaptParameters;
import dev.sweepyard.train.RunInputs;
import java.util.List;
import java.util.stream.Stream;

/** The sentences that TAPT reads, each once. */
final class Corpus {
    private Corpus() {}

    static List<String> of(RunInputs run) {
        Splits splits = run.splits();
        Stream<List<Row>> rows = switch (run.settings().get(TaptParameters.TEXT)) {
            case TRAIN -> Stream.of(splits.train());
            case ALL -> Stream.of(splits.train(), splits.validation(), splits.test());
        };
        return Stream.concat(
                        rows.flatMap(List::stream).flatMap(row -> run.definition().sentences(row).stream()),
                        splits.unlabelled().stream().map(row -> row.input(DataFormats.TEXT)))
                .distinct()
                .toList();
    }
}
