package dev.sweepyard.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Cells;
import dev.sweepyard.data.Column;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Dialect;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Place;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.Table;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.metric.Metric;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** All that the roles without a model need to know of a task. */
public interface TaskDefinition {
    String ID = Column.ID;
    String LABEL = Column.LABEL;

    String name();

    /** What it reads of a file, {@link #ID} and {@link #LABEL} included. */
    List<Column> columns();

    Row row(Cells cells, String id, boolean labelled);

    /** Hands over each row of a file of any size. Labels are on every row or on none. */
    default void read(DataFile file, Consumer<Row> each) {
        new RowReader(this, each).read(file, file.dialect().respell(columns()));
    }

    /** Every row of a file that is within the limit for training data. */
    default List<Row> read(DataFile file) {
        List<Row> rows = new ArrayList<>();
        read(file.within(DataFile.MAX_BYTES), rows::add);
        return rows;
    }

    /** Hands over each row to predict, of a file of any size. Its label column is not looked at. */
    default void readInputs(DataFile file, Consumer<Row> each) {
        new RowReader(this, each).read(file, inputColumns(file.dialect()));
    }

    /** As {@link #readInputs}, in parts that are large enough to sort by length and small enough to hold. */
    default void readInputParts(DataFile file, Consumer<List<Row>> each) {
        List<Row> part = new ArrayList<>();
        readInputs(file, row -> {
            if (part.size() == Predictor.PART_ROWS) {
                each.accept(List.copyOf(part));
                part.clear();
            }
            part.add(row);
        });
        each.accept(part);
    }

    /** A row to predict, from an object such as a JSON file holds. Without an id it gets its position, from 0. */
    default Row readInput(JsonNode object, int position, Dialect dialect) {
        Cells cells = Table.record(object, new Place("The request", "row", position + 1L), inputColumns(dialect));
        return RowReader.row(this, cells, position, false);
    }

    private List<Column> inputColumns(Dialect dialect) {
        return dialect.respell(columns()).stream()
                .filter(column -> !column.name().equals(LABEL))
                .toList();
    }

    /** The sweep's categories, from its training rows and whatever its file says of them. */
    default Labels labels(List<Row> train, Labels written) {
        if (!written.equals(Labels.NONE)) {
            throw new BadInputException("the labels of " + name()
                    + " are numbers, so 'labels' and 'negative_label' do not apply. Remove them.");
        }
        return Labels.NONE;
    }

    default List<Suspect> suspects(List<Row> rows) {
        return List.of();
    }

    /** The type of each of a row's entities that has one, by the entity's role. */
    default Map<String, String> entityTypes(Row row) {
        return Map.of();
    }

    /** The first is the default objective. */
    List<Metric> metrics(Labels labels);

    StageParameters stageParameters();

    /** The parameters that only this task has, and those common ones that it declares differently. */
    List<Parameter<?>> ownParameters();

    /** The task's own entries for the {@code parameters} of a first sweep, as YAML. */
    String worthSearching();

    /** The task's own parameters that change a row's tokens. */
    List<Parameter<?>> encodingParameters();

    /** All of a trial that decides a row's tokens before they are cut. */
    default Settings encodingOf(Settings trial) {
        return trial.only(encodingParameters())
                .with(TrainingParameters.MODEL_NAME, trial.get(TrainingParameters.MODEL_NAME));
    }

    /** Refuses a stage whose values cannot work together. */
    default void check(Settings stage) {}

    /** The settings of a training that must come first, because this trial's data depends on its predictions. */
    default Optional<Settings> firstPass(Settings trial) {
        return Optional.empty();
    }

    /** The parameters that act only after training. Trials that differ in nothing else train once. */
    default List<Parameter<?>> decodingParameters() {
        return List.of();
    }

    /** Those that leave some first training as it is: the decoding parameters, and any that call for a first pass. */
    default List<Parameter<?>> parametersOfLaterStages() {
        return decodingParameters();
    }

    /** A name for what these settings do to predictions after training; empty if nothing. */
    default Optional<String> decoding(Settings trial) {
        return Optional.empty();
    }

    default boolean needsTranslator(Settings trial) {
        return false;
    }

    /** The parameter without which a synonym file has no effect; empty if the task reads none. */
    default Optional<Parameter<?>> synonymSwitch() {
        return Optional.empty();
    }

    /** The running text of a row, for pretraining. */
    List<String> sentences(Row row);

    /** Rows with equal keys may not lie on both sides of a split. */
    String splitKey(Row row);

    default List<Parameter<?>> parameters() {
        Map<String, Parameter<?>> byName = new LinkedHashMap<>();
        Stream.of(
                        TrainingParameters.ALL,
                        List.<Parameter<?>>of(
                                stageParameters().loss(), stageParameters().stages()),
                        TaptParameters.ALL,
                        ownParameters())
                .flatMap(List::stream)
                .forEach(parameter -> byName.put(parameter.name(), parameter));
        return List.copyOf(byName.values());
    }

    default List<String> objectiveNames() {
        return metrics(Labels.NONE).stream()
                .map(metric -> Metric.VALIDATION + metric.name())
                .toList();
    }

    default Metric objective(String name, Labels labels) {
        return metrics(labels)
                .get(objectiveNames().indexOf(ValueType.oneOf(objectiveNames()).read(TextNode.valueOf(name))));
    }

    default Goal goal(String objective) {
        return objective(objective, Labels.NONE).goal();
    }

    /** Every metric on validation, and on test if that has labels and predictions. */
    default Map<String, Double> score(Splits splits, double[][] validation, double[][] test) {
        List<Metric> metrics = metrics(splits.labels());
        Map<String, Double> scores =
                Metric.scoreAll(metrics, Metric.VALIDATION, Row.gold(splits.validation()), validation);
        if (test.length > 0 && Row.labelled(splits.test())) {
            scores.putAll(Metric.scoreAll(metrics, Metric.TEST, Row.gold(splits.test()), test));
        }
        return scores;
    }
}
