package dev.sweepyard.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Spelling;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.recipe.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A value in a sweep file, with its place there for messages. */
public record Field(TextFile file, int line, String path, JsonNode json, Map<String, Field> children) {
    /** The name of the file that a value has when it comes from a flag or a request. */
    static final String OPTIONS = "In the options";

    public BadInputException error(String problem) {
        return new BadInputException(notice(problem));
    }

    public boolean isOption() {
        return file.name().equals(OPTIONS);
    }

    /** A remark with this place before it. */
    String notice(String remark) {
        String placed = path.isEmpty() ? remark : path + ": " + remark;
        return isOption()
                ? OPTIONS + ": " + placed
                : String.valueOf(file.error(line, placed).getMessage());
    }

    /** Another map in the same place. */
    Field withEntries(Map<String, Field> entries) {
        ObjectNode object = Json.MAPPER.createObjectNode();
        entries.forEach((key, child) -> object.set(key, child.json()));
        return new Field(file, line, path, object, entries);
    }

    /** Runs a check that knows no places, and gives its complaint this one. */
    public <T> T locate(Supplier<T> check) {
        try {
            return check.get();
        } catch (BadInputException e) {
            throw error(String.valueOf(e.getMessage()));
        }
    }

    <T> T as(ValueType<T> type) {
        return locate(() -> type.read(json));
    }

    /** Any scalar as text, for names. */
    public String name() {
        return json.isNumber() ? json.asText() : as(ValueType.TEXT);
    }

    Map<String, Field> entries() {
        if (!json.isObject()) {
            throw error("keys with values are expected here, as in 'key: value'.");
        }
        return children;
    }

    List<Field> items() {
        if (!json.isArray() || json.isEmpty()) {
            throw error("a list with at least one item is expected here, as in '[a, b]'.");
        }
        return List.copyOf(children.values());
    }

    Optional<Field> find(String key) {
        return Optional.ofNullable(entries().get(key)).filter(child -> !child.json.isNull());
    }

    <T> Optional<T> find(String key, ValueType<T> type) {
        return find(key).map(child -> child.as(type));
    }

    Field get(String key) {
        return find(key).orElseThrow(() -> error("'" + key + "' is missing. Add it."));
    }

    void allowOnly(List<String> keys) {
        entries().forEach((key, child) -> {
            if (!keys.contains(key)) {
                throw child.error("this key does not belong here. " + Spelling.suggest(key, keys));
            }
        });
    }
}
