package dev.sweepyard.recipe;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The values of a trial's parameters, read through their declarations. */
public record Settings(@JsonValue Map<String, JsonNode> values) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Settings {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    public <T> T get(Parameter<T> parameter) {
        return find(parameter).orElseThrow(() -> new BadInputException(parameter.name() + " is required."));
    }

    public <T> Optional<T> find(Parameter<T> parameter) {
        JsonNode value = values.get(parameter.name());
        return value == null
                ? Optional.ofNullable(parameter.fallback())
                : Optional.of(parameter.type().read(value));
    }

    public <T> Settings with(Parameter<T> parameter, T value) {
        Map<String, JsonNode> changed = new HashMap<>(values);
        changed.put(parameter.name(), Json.tree(value));
        return new Settings(changed);
    }

    public Settings only(Collection<Parameter<?>> parameters) {
        return new Settings(Maps.filterKeys(
                values, name -> parameters.stream().anyMatch(kept -> kept.name().equals(name))));
    }

    public Settings without(Collection<Parameter<?>> parameters) {
        Map<String, JsonNode> rest = new HashMap<>(values);
        parameters.forEach(parameter -> rest.remove(parameter.name()));
        return new Settings(rest);
    }
}
