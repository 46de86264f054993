package dev.sweepyard.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.search.Distribution;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which axes apply at a point: by their own {@code when}, and by what their parameters are declared to need. */
final class Conditions {
    private final Map<String, List<SweptParameter>> cases;
    private final List<Parameter<?>> setByStages;

    Conditions(TaskDefinition task, List<SweptParameter> axes) {
        this.cases = axes.stream()
                .collect(Collectors.groupingBy(axis -> axis.parameter().name()));
        // What a stage may set for itself is not known from one axis.
        this.setByStages = cases.containsKey(task.stageParameters().stages().name())
                ? task.stageParameters().overridable()
                : List.of();
        axes.forEach(axis -> checkNoCycle(axis, List.of(axis.parameter()), new HashSet<>()));
        axes.forEach(this::checkCanApply);
    }

    /** Whether this is the first of its parameter's cases whose {@code when} holds. */
    boolean isChosen(SweptParameter axis, Map<String, JsonNode> point) {
        return chosen(axis.parameter(), point)
                .filter(found -> found.key().equals(axis.key()))
                .isPresent();
    }

    boolean hasEffect(SweptParameter axis, Map<String, JsonNode> point) {
        return isChosen(axis, point)
                && declared(axis)
                        .map(condition -> condition.holdsFor(value(condition.other(), point)))
                        .orElse(true);
    }

    private Optional<SweptParameter> chosen(Parameter<?> parameter, Map<String, JsonNode> point) {
        return casesOf(parameter).stream()
                .filter(axis -> axis.when().entrySet().stream()
                        .allMatch(wanted -> wanted.getValue().contains(value(wanted.getKey(), point))))
                .findFirst();
    }

    private JsonNode value(Parameter<?> parameter, Map<String, JsonNode> point) {
        Optional<String> key = casesOf(parameter).isEmpty()
                ? Optional.of(parameter.name())
                : chosen(parameter, point).map(SweptParameter::key);
        return key.map(point::get).map(parameter::canonical).orElseGet(parameter::defaultValue);
    }

    private List<SweptParameter> casesOf(Parameter<?> parameter) {
        return cases.getOrDefault(parameter.name(), List.of());
    }

    private Optional<Parameter.Condition<?>> declared(SweptParameter axis) {
        return axis.parameter().condition().filter(condition -> !setByStages.contains(condition.other()));
    }

    private void checkNoCycle(SweptParameter axis, List<Parameter<?>> path, Set<String> cleared) {
        for (Parameter<?> other : axis.when().keySet()) {
            if (path.contains(other)) {
                throw axis.place()
                        .error("through 'when', " + other.name() + " depends on itself. Remove one condition.");
            }
            List<Parameter<?>> longer = ImmutableList.<Parameter<?>>builder()
                    .addAll(path)
                    .add(other)
                    .build();
            casesOf(other).stream()
                    .filter(next -> cleared.add(next.key()))
                    .forEach(next -> checkNoCycle(next, longer, cleared));
        }
    }

    /** An axis that is switched off in every trial would silently search nothing. */
    private void checkCanApply(SweptParameter axis) {
        axis.when().forEach((other, wanted) -> {
            if (casesOf(other).stream()
                    .anyMatch(source -> Double.isInfinite(source.distribution().count()))) {
                throw axis.place()
                        .error("'when' names " + other.name()
                                + ", which is continuous and so never equals a value. List its 'values'.");
            }
            wanted.stream()
                    .filter(value -> !value.equals(other.defaultValue())
                            && casesOf(other).stream()
                                    .allMatch(source -> source.distribution() instanceof Distribution.Choice choice
                                            && !choice.values().contains(value)))
                    .findFirst()
                    .ifPresent(value -> {
                        throw axis.place()
                                .error("'when' waits for " + other.name() + " to be " + value
                                        + ", which 'parameters' never makes it.");
                    });
        });
        declared(axis).filter(condition -> axis.distribution().count() > 1).ifPresent(condition -> {
            List<SweptParameter> sources = casesOf(condition.other());
            boolean mayDefault =
                    sources.stream().allMatch(source -> !source.when().isEmpty());
            if (Stream.concat(
                            sources.stream().flatMap(source -> source.distribution().landmarks().stream()),
                            mayDefault ? Stream.of(condition.other().defaultValue()) : Stream.empty())
                    .noneMatch(condition::holdsFor)) {
                throw axis.place().error("it has no effect unless " + condition + ". Set that too.");
            }
        });
    }
}
