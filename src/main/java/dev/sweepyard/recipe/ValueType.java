package dev.sweepyard.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import com.google.common.primitives.Doubles;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Spelling;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/**
 * The values that a setting accepts.
 *
 * @param schema the same in JSON Schema
 * @param reader throws {@link BadInputException} with what is wrong
 */
public record ValueType<T>(String description, ObjectNode schema, Function<JsonNode, T> reader) {
    public static final ValueType<String> TEXT = checked(
            "text",
            schemaOf("string"),
            value -> value.isTextual() && !value.asText().isBlank(),
            JsonNode::asText);
    public static final ValueType<Boolean> FLAG = checked(
            "true or false",
            schemaOf("boolean"),
            value -> value.asText().matches("(?i)true|false"),
            value -> Boolean.parseBoolean(value.asText()));
    public static final ValueType<Double> NUMBER = number("a number", Range.all());
    public static final ValueType<Double> POSITIVE = number("a number above 0", Range.greaterThan(0.0));
    public static final ValueType<Double> NON_NEGATIVE = number("a number from 0", Range.atLeast(0.0));
    public static final ValueType<Double> SHARE = number("a number from 0 to 1", Range.closed(0.0, 1.0));
    public static final ValueType<Double> BELOW_ONE = number("a number from 0 to below 1", Range.closedOpen(0.0, 1.0));
    public static final ValueType<Double> FRACTION = number("a number above 0 and below 1", Range.open(0.0, 1.0));

    public T read(JsonNode value) {
        return reader.apply(value);
    }

    public boolean accepts(JsonNode value) {
        try {
            read(value);
            return true;
        } catch (BadInputException e) {
            return false;
        }
    }

    public boolean isWhole() {
        return schema.path("type").asText().equals("integer");
    }

    /** Also reads other tools' names for these values. The keys are in lower case, without spaces, hyphens or underscores. */
    ValueType<T> alsoSpelt(Map<String, String> spellings) {
        return new ValueType<>(description, schema, value -> {
            String ours = spellings.get(value.asText().toLowerCase(Locale.ROOT).replaceAll("[ _-]", ""));
            return read(ours == null ? value : TextNode.valueOf(ours));
        });
    }

    public static ValueType<Integer> whole(int min) {
        return whole("a whole number from " + min, min, Integer.MAX_VALUE);
    }

    public static ValueType<Integer> whole(int min, int max) {
        return whole("a whole number from " + min + " to " + max, min, max);
    }

    private static ValueType<Integer> whole(String description, int min, int max) {
        return checked(
                description,
                schemaOf("integer").put("minimum", min).put("maximum", max),
                value -> numeric(value) % 1 == 0 && numeric(value) >= min && numeric(value) <= max,
                value -> (int) numeric(value));
    }

    public static ValueType<String> oneOf(Collection<String> names) {
        return new ValueType<>(String.join(", ", names), schemaOf("string").set("enum", Json.tree(names)), value -> {
            String name = value.asText().toLowerCase(Locale.ROOT);
            if (!names.contains(name)) {
                throw new BadInputException(value + " is not known. " + Spelling.suggest(name, names));
            }
            return name;
        });
    }

    public static <E extends Enum<E>> ValueType<E> oneOf(Class<E> type) {
        ValueType<String> names = oneOf(Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList());
        return new ValueType<>(
                names.description(),
                names.schema(),
                value -> Enum.valueOf(type, names.read(value).toUpperCase(Locale.ROOT)));
    }

    public static <T> ValueType<List<T>> listOf(ValueType<T> element, int min, int max) {
        return checked(
                "a list of %d to %d items, each %s".formatted(min, max, element.description()),
                schemaOf("array").put("minItems", min).put("maxItems", max).set("items", element.schema()),
                value -> value.isArray() && value.size() >= min && value.size() <= max,
                value -> value.valueStream().map(element::read).toList());
    }

    static ObjectNode schemaOf(String type) {
        return Json.MAPPER.createObjectNode().put("type", type);
    }

    static <T> ValueType<T> checked(
            String description, ObjectNode schema, Predicate<JsonNode> valid, Function<JsonNode, T> convert) {
        return new ValueType<>(description, schema, value -> {
            if (!valid.test(value)) {
                throw new BadInputException(
                        "it must be " + description + ", not " + StringUtils.abbreviate(value.toString(), 80) + ".");
            }
            return convert.apply(value);
        });
    }

    private static ValueType<Double> number(String description, Range<Double> range) {
        ObjectNode schema = schemaOf("number");
        if (range.hasLowerBound()) {
            schema.put(
                    range.lowerBoundType() == BoundType.OPEN ? "exclusiveMinimum" : "minimum", range.lowerEndpoint());
        }
        if (range.hasUpperBound()) {
            schema.put(
                    range.upperBoundType() == BoundType.OPEN ? "exclusiveMaximum" : "maximum", range.upperEndpoint());
        }
        return checked(
                description,
                schema,
                value -> Double.isFinite(numeric(value)) && range.contains(numeric(value)),
                ValueType::numeric);
    }

    /** NaN for what is no number. Python's YAML reads a bare 1e-5 as text, and writes it back in quotes. Adding zero drops the sign of -0. */
    private static double numeric(JsonNode value) {
        return value.isNumber()
                ? value.asDouble() + 0.0
                : Objects.requireNonNullElse(
                                value.asText().matches("[-+\\d.eE]+") ? Doubles.tryParse(value.asText()) : null,
                                Double.NaN)
                        + 0.0;
    }
}
