package dev.sweepyard.pretraining;

import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaptParameters;
import dev.sweepyard.train.RunInputs;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The sentences that TAPT reads, each once. */
final class Corpus {
    private Corpus() {}

    static List<String> of(RunInputs run) {
        Splits splits = run.splits();
        Function<List<Row>, Stream<String>> sentences =
                rows -> rows.stream().flatMap(row -> run.definition().sentences(row).stream());
        Stream<String> own = switch (run.settings().get(TaptParameters.TEXT)) {
            case TRAIN -> sentences.apply(splits.train());
            // Sorted, so that it does not depend on how train was split.
            case ALL ->
                Stream.of(splits.train(), splits.validation(), splits.test())
                        .flatMap(sentences)
                        .sorted();
        };
        return Stream.concat(own, splits.unlabelled().stream().map(row -> row.input(DataFormats.TEXT)))
                .distinct()
                .toList();
    }
}
