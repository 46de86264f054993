package dev.sweepyard.recipe;

import dev.sweepyard.data.Holdout;
import dev.sweepyard.data.Row;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A sweep's data, by the ids of its data sets.
 *
 * @param validation null if {@code holdout}, a share of train chosen by {@code seed}, serves instead
 */
public record DataPlan(
        String train,
        @Nullable String validation,
        double holdout,
        long seed,
        @Nullable String test,
        @Nullable String unlabelled,
        @Nullable String synonyms) {

    public Splits load(TaskDefinition task, Function<String, List<Row>> rowsOf) {
        Function<@Nullable String, List<Row>> optional = id -> id == null ? List.of() : rowsOf.apply(id);
        List<Row> trainRows = rowsOf.apply(train);
        List<Row> source = validation == null ? trainRows : rowsOf.apply(validation);
        List<Integer> positions = validation == null
                ? Holdout.choose(trainRows.stream().map(task::splitKey).toList(), holdout, seed)
                : IntStream.range(0, source.size()).boxed().toList();
        return new Splits(
                validation == null ? Holdout.without(trainRows, positions) : trainRows,
                Holdout.pick(source, positions),
                positions,
                optional.apply(test),
                optional.apply(unlabelled),
                optional.apply(synonyms));
    }

    /** Whether the two predict the same validation and test rows, so that their predictions can be blended. */
    public boolean scoresSameRows(DataPlan other) {
        return Objects.equals(validation, other.validation)
                && Objects.equals(test, other.test)
                && (validation != null
                        || (train.equals(other.train) && holdout == other.holdout && seed == other.seed));
    }
}
