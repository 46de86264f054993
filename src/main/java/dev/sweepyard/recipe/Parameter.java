package dev.sweepyard.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sweepyard.data.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a training parameter: validation, messages and the reference page all come from it.
 *
 * @param fallback the default; null if the parameter is required or its help says what applies without it
 */
public record Parameter<T>(
        String name,
        ValueType<T> type,
        @Nullable T fallback,
        String help,
        List<String> aliases,
        Optional<Condition<?>> condition) {

    /** The parameter has an effect only while another one passes a test. */
    public record Condition<V>(Parameter<V> other, Predicate<V> test, String description) {
        boolean holds(Settings settings) {
            return test.test(settings.get(other));
        }

        public boolean holdsFor(JsonNode value) {
            return test.test(other.type().read(value));
        }

        @Override
        public String toString() {
            return other.name() + " is " + description;
        }
    }

    static <T> Parameter<T> of(String name, ValueType<T> type, @Nullable T fallback, String help) {
        return new Parameter<>(name, type, fallback, help, List.of(), Optional.empty());
    }

    Parameter<T> withDefault(T value) {
        return new Parameter<>(name, type, value, help, aliases, condition);
    }

    Parameter<T> alias(String... others) {
        return new Parameter<>(name, type, fallback, help, List.of(others), condition);
    }

    <V> Parameter<T> when(Parameter<V> other, Predicate<V> test, String description) {
        return new Parameter<>(
                name, type, fallback, help, aliases, Optional.of(new Condition<>(other, test, description)));
    }

    boolean hasEffectIn(Settings stage) {
        return condition.map(needed -> needed.holds(stage)).orElse(true);
    }

    /** A value in our spelling. If there is no default, null and Python's None leave the parameter unset, and give null. */
    public JsonNode canonical(JsonNode value) {
        return fallback == null && (value.isNull() || value.asText().equals("None"))
                ? NullNode.instance
                : Json.tree(type.read(value));
    }

    public boolean accepts(JsonNode value) {
        return value.isNull() ? fallback == null : type.accepts(value);
    }

    public JsonNode defaultValue() {
        return fallback == null ? NullNode.instance : Json.tree(fallback);
    }

    public boolean answersTo(String written) {
        return name.equals(written) || aliases.contains(written);
    }
}
