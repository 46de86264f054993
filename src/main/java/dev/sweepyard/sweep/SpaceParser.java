package dev.sweepyard.sweep;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.Spelling;
import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.search.Dimension;
import dev.sweepyard.search.Distribution;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads {@code parameters} and {@code trials}, holding every value to its parameter's declaration. */
final class SpaceParser {
    private static final double OFF_CENTRE = Math.PI / 6;

    private final TaskDefinition task;
    private final Map<String, Dimension> dimensions = new LinkedHashMap<>();
    private final Map<String, Field> places = new HashMap<>();
    private final Map<String, Field> models = new LinkedHashMap<>();

    SpaceParser(TaskDefinition task, Optional<Field> parameters) {
        this.task = task;
        parameters.ifPresent(section -> section.entries().forEach((key, spec) -> {
            dimensions.put(claim(key, spec, places), dimension(key, spec));
        }));
        task.parameters().forEach(this::checkHasEffect);
    }

    List<Dimension> space() {
        return List.copyOf(dimensions.values());
    }

    /** Every model that the file names, with the first place that does. */
    Map<String, Field> models() {
        return models;
    }

    void checkSearchable(Field root, boolean grid) {
        if (!dimensions.containsKey(TrainingParameters.MODEL_NAME.name())) {
            throw root.find("parameters")
                    .orElse(root)
                    .error(
                            "model_name is missing. Add 'model_name: {value: klue/roberta-base}' or another model to 'parameters'.");
        }
        dimensions.forEach((name, axis) -> {
            if (grid && axis.distribution().gridValues().isEmpty()) {
                throw requireNonNull(places.get(name))
                        .error(
                                "a grid needs 'values', int_uniform or q_uniform. List the values, or use 'method: random'.");
            }
        });
    }

    /** A parameter that the trial leaves open takes the first of its listed values, or the middle of its range. */
    PickedTrial picked(Field trial) {
        Map<String, JsonNode> values = new HashMap<>();
        dimensions.forEach((name, axis) -> values.put(
                name, axis.distribution().quantile(axis.distribution() instanceof Distribution.Choice ? 0 : 0.5)));
        Map<String, Field> own = new HashMap<>();
        trial.allowOnly(List.of("name", "parameters"));
        trial.find("parameters").map(Field::entries).orElse(Map.of()).forEach((key, spec) -> {
            String name = claim(key, spec, own);
            Distribution given =
                    spec.json().isObject() ? DistributionParser.parse(spec) : Distribution.Choice.of(spec.json());
            if (given.count() > 1) {
                throw spec.error("a hand-picked trial takes one value. Ranges belong under the sweep's 'parameters'.");
            }
            values.put(name, checked(declaration(key, spec), given.quantile(0), spec));
        });
        if (!values.containsKey(TrainingParameters.MODEL_NAME.name())) {
            throw trial.error("model_name is missing. Add it to this trial or to the sweep's 'parameters'.");
        }
        return new PickedTrial(trial.get("name").name(), new Settings(values));
    }

    private Dimension dimension(String key, Field spec) {
        Parameter<?> parameter = declaration(key, spec);
        Distribution distribution = DistributionParser.parse(spec);
        distribution.landmarks().forEach(value -> checked(parameter, value, spec));
        // Whole ends do not make the values between them whole.
        checked(parameter, distribution.quantile(OFF_CENTRE), spec);
        return new Dimension(parameter.name(), distribution, parameter.type()::accepts, point -> true);
    }

    private JsonNode checked(Parameter<?> parameter, JsonNode value, Field spec) {
        spec.locate(() -> parameter.type().read(value));
        if (parameter.equals(TrainingParameters.MODEL_NAME)) {
            models.putIfAbsent(value.asText(), spec);
        }
        return value;
    }

    private String claim(String key, Field spec, Map<String, Field> taken) {
        String name = declaration(key, spec).name();
        Field earlier = taken.put(name, spec);
        if (earlier != null) {
            throw spec.error("this sets " + name + ", as line " + earlier.line() + " does. Remove one.");
        }
        return name;
    }

    private Parameter<?> declaration(String key, Field spec) {
        List<Parameter<?>> known = task.parameters();
        return known.stream()
                .filter(parameter -> parameter.answersTo(key))
                .findFirst()
                .orElseThrow(() -> spec.error("there is no such parameter. "
                        + Spelling.suggest(
                                key, known.stream().map(Parameter::name).toList())));
    }

    /** Searching a parameter that is switched off in every trial would silently search nothing. */
    private void checkHasEffect(Parameter<?> parameter) {
        Dimension axis = dimensions.get(parameter.name());
        if (axis == null || axis.distribution().count() == 1) {
            return;
        }
        // What a stage may set for itself is not known from one dimension.
        boolean staged = dimensions.containsKey(task.stageParameters().stages().name());
        parameter
                .condition()
                .filter(condition ->
                        !(staged && task.stageParameters().overridable().contains(condition.other())))
                .ifPresent(condition -> {
                    Dimension other = dimensions.get(condition.other().name());
                    if (other == null
                            || other.distribution().landmarks().stream().noneMatch(condition::holdsFor)) {
                        throw requireNonNull(places.get(parameter.name()))
                                .error("it has no effect unless " + condition + ". Set that too.");
                    }
                });
    }
}
