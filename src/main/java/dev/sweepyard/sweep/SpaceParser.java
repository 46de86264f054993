package dev.sweepyard.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.search.Dimension;
import dev.sweepyard.search.Distribution;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads {@code parameters} and {@code trials}. */
final class SpaceParser {
    private static final Parameter<String> MODEL = TrainingParameters.MODEL_NAME;

    private final ParameterNames names;
    private final AxisParser parser;
    private final List<SweptParameter> axes;
    private final Conditions conditions;
    private final Map<String, Field> models = new LinkedHashMap<>();

    SpaceParser(TaskDefinition task, Field root, Consumer<String> notices) {
        this.names = new ParameterNames(task, root, notices);
        this.parser = new AxisParser(names, notices);
        this.axes = axes(root.find("parameters").map(names::leaves).orElse(Map.of()));
        this.conditions = new Conditions(task, axes);
    }

    List<SweptParameter> axes() {
        return axes;
    }

    List<Dimension> space() {
        return axes.stream()
                .map(axis -> new Dimension(
                        axis.key(),
                        axis.distribution(),
                        axis.parameter()::accepts,
                        point -> conditions.hasEffect(axis, point)))
                .toList();
    }

    /** Every model that the file names, with the first place that does. */
    Map<String, Field> models() {
        return models;
    }

    void checkSearchable(Field root, boolean grid) {
        if (axes.stream()
                .noneMatch(axis -> axis.parameter().equals(MODEL) && axis.when().isEmpty())) {
            throw root.find("parameters")
                    .orElse(root)
                    .error(
                            "model_name is missing. Add 'model_name: {value: klue/roberta-base}' or another model to 'parameters', or give --model.");
        }
        for (SweptParameter axis : axes) {
            if (grid && axis.distribution().gridValues().isEmpty()) {
                throw axis.place()
                        .error(
                                "a grid needs 'values', int_uniform or q_uniform. List the values, or use 'method: random'.");
            }
        }
    }

    /** A parameter that the trial leaves open takes the first of its listed values, or the middle of its range. */
    Point picked(Field trial) {
        trial.allowOnly(List.of("name", "parameters"));
        Map<String, Field> written =
                new LinkedHashMap<>(trial.find("parameters").map(names::leaves).orElse(Map.of()));
        // Here a bare list is one value.
        written.replaceAll((name, spec) -> spec.json().isObject() ? spec : spec.withEntries(Map.of("value", spec)));
        Map<String, JsonNode> own = new HashMap<>();
        for (SweptParameter axis : axes(written)) {
            if (axis.distribution().count() > 1 || !axis.when().isEmpty()) {
                throw axis.place()
                        .error(
                                "a hand-picked trial takes one value. Ranges and conditions belong under the sweep's 'parameters'.");
            }
            own.put(axis.key(), axis.distribution().quantile(0));
        }
        Map<String, JsonNode> every = new HashMap<>(own);
        axes.forEach(axis -> every.put(
                axis.key(),
                own.getOrDefault(
                        axis.parameter().name(),
                        axis.distribution().quantile(axis.distribution() instanceof Distribution.Choice ? 0 : 0.5))));
        Map<String, JsonNode> values = new HashMap<>(own);
        axes.stream()
                .filter(axis -> conditions.isChosen(axis, every))
                .forEach(axis -> values.put(axis.key(), every.get(axis.key())));
        Point point = new Point(SweepFile.checkedName(trial.get("name")), values);
        if (point.settings().find(MODEL).isEmpty()) {
            throw trial.error("model_name is missing. Add it to this trial or to the sweep's 'parameters'.");
        }
        return point;
    }

    private List<SweptParameter> axes(Map<String, Field> entries) {
        Map<String, SweptParameter> byKey = new LinkedHashMap<>();
        entries.forEach((name, entry) -> parser.parse(name, entry).forEach(axis -> {
            SweptParameter earlier = byKey.put(axis.key(), axis);
            if (earlier != null) {
                throw entry.error(
                        "this sets " + axis.key() + ", as " + earlier.place().path() + " does. Remove one.");
            }
            if (axis.parameter().equals(MODEL)) {
                axis.distribution()
                        .landmarks()
                        .forEach(value -> models.putIfAbsent(
                                entry.locate(() -> MODEL.type().read(value)), entry));
            }
        }));
        return List.copyOf(byKey.values());
    }
}
