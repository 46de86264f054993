package dev.sweepyard.recipe;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.metric.Metric;
import java.util.List;
import java.util.OptionalInt;

/** All that the roles without a model need to know of a task. */
public interface TaskDefinition {
    String name();

    /** Reads a data file. Labels are on every row or on none. */
    List<Row> read(TextFile file);

    /** The first is the default objective. */
    List<Metric> metrics();

    StageParameters stageParameters();

    /** The parameters that only this task has. */
    List<Parameter<?>> ownParameters();

    /** Refuses a stage whose values cannot work together. */
    void check(Settings stage);

    /** The running text of a row, for pretraining. */
    List<String> sentences(Row row);

    /** Rows with equal keys may not lie on both sides of a split. */
    String splitKey(Row row);

    /** The lines of a submission file, header first. */
    List<List<String>> submission(List<Row> rows, double[][] predictions, List<Row> train, OptionalInt decimals);

    default List<Parameter<?>> parameters() {
        return ImmutableList.<Parameter<?>>builder()
                .addAll(TrainingParameters.ALL)
                .add(stageParameters().loss(), stageParameters().stages())
                .addAll(TaptParameters.ALL)
                .addAll(ownParameters())
                .build();
    }

    default List<String> objectiveNames() {
        return metrics().stream()
                .map(metric -> Metric.VALIDATION + metric.name())
                .toList();
    }

    default Metric objective(String name) {
        return metrics()
                .get(objectiveNames().indexOf(ValueType.oneOf(objectiveNames()).read(TextNode.valueOf(name))));
    }
}
