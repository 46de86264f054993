package dev.sweepyard.recipe;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.sweepyard.data.Folds;
import dev.sweepyard.data.Holdout;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A sweep's data, by the ids of its data sets. Its JSON is part of every stage's key, so what is not in use is left out.
 *
 * @param validation null if a part of train serves instead: the share {@code holdout}, or one of {@code folds}
 * @param seed chooses that part
 * @param fold from 1; 0 stands for all folds together, in which every training row is validated once
 * @param ungrouped whether rows with equal text may lie on both sides
 * @param labels null if labels are numbers
 */
public record DataPlan(
        String train,
        @Nullable String validation,
        double holdout,
        long seed,
        @Nullable String test,
        @Nullable String unlabelled,
        @Nullable String synonyms,
        @JsonInclude(Include.NON_DEFAULT) int folds,
        @JsonInclude(Include.NON_DEFAULT) int fold,
        @JsonInclude(Include.NON_DEFAULT) boolean ungrouped,
        @JsonInclude(Include.NON_NULL) @Nullable Labels labels) {

    public Splits load(TaskDefinition task, Function<String, List<Row>> rowsOf) {
        Labels categories = Objects.requireNonNullElse(labels, Labels.NONE);
        Function<@Nullable String, List<Row>> numbered =
                id -> id == null ? List.of() : categories.number(rowsOf.apply(id));
        List<Row> trainRows = numbered.apply(train);
        List<Row> source = validation == null ? trainRows : numbered.apply(validation);
        boolean carved = validation == null && (folds == 0 || fold > 0);
        List<Integer> positions = carved
                ? heldOut(task, trainRows)
                : IntStream.range(0, source.size()).boxed().toList();
        return new Splits(
                carved ? Holdout.without(trainRows, positions) : trainRows,
                Holdout.pick(source, positions),
                positions,
                numbered.apply(test),
                numbered.apply(unlabelled),
                numbered.apply(synonyms),
                categories);
    }

    /** The data of each fold; without folds, this alone. */
    public List<DataPlan> eachFold() {
        return folds == 0
                ? List.of(this)
                : IntStream.rangeClosed(1, folds).mapToObj(this::inFold).toList();
    }

    public DataPlan inFold(int number) {
        return new DataPlan(
                train, validation, holdout, seed, test, unlabelled, synonyms, folds, number, ungrouped, labels);
    }

    /** Whether the two predict the same validation and test rows, so that their predictions can be blended. */
    public boolean scoresSameRows(DataPlan other) {
        return Objects.equals(test, other.test) && validatesSameRows(other);
    }

    public boolean learnsFromSameRows(DataPlan other) {
        return train.equals(other.train) && validatesSameRows(other);
    }

    private boolean validatesSameRows(DataPlan other) {
        return Objects.equals(validation, other.validation)
                && Objects.equals(labels, other.labels)
                && (validation != null
                        || (train.equals(other.train)
                                && holdout == other.holdout
                                && seed == other.seed
                                && folds == other.folds
                                && ungrouped == other.ungrouped));
    }

    DataPlan readByFineTuning() {
        return new DataPlan(train, validation, holdout, seed, test, null, synonyms, folds, fold, ungrouped, labels);
    }

    DataPlan trainingText() {
        return new DataPlan(train, null, holdout, seed, null, unlabelled, null, folds, fold, ungrouped, null);
    }

    private List<Integer> heldOut(TaskDefinition task, List<Row> rows) {
        List<Integer> all = IntStream.range(0, rows.size()).boxed().toList();
        List<?> keys = ungrouped ? all : rows.stream().map(task::splitKey).toList();
        if (folds == 0 && labels == null) {
            return Holdout.choose(keys, holdout, seed);
        }
        double[] shares = folds == 0
                ? new double[] {holdout, 1 - holdout}
                : DoubleStream.generate(() -> 1.0 / folds).limit(folds).toArray();
        int[] parts = Folds.deal(
                keys,
                rows.stream().map(row -> Objects.toString(row.category(), "")).toList(),
                shares,
                seed);
        return all.stream().filter(row -> parts[row] == Math.max(0, fold - 1)).toList();
    }
}
