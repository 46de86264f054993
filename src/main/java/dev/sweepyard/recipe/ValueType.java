package dev.sweepyard.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Spelling;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** The values that a setting accepts. The reader throws {@link BadInputException} with what is wrong. */
public record ValueType<T>(String description, Function<JsonNode, T> reader) {
    public static final ValueType<String> TEXT =
            checked("text", value -> value.isTextual() && !value.asText().isBlank(), JsonNode::asText);
    public static final ValueType<Boolean> FLAG = checked(
            "true or false",
            value -> value.asText().matches("(?i)true|false"),
            value -> Boolean.parseBoolean(value.asText()));
    public static final ValueType<Double> NUMBER = number("a number", value -> true);
    public static final ValueType<Double> POSITIVE = number("a number above 0", value -> value > 0);
    public static final ValueType<Double> NON_NEGATIVE = number("a number from 0", value -> value >= 0);
    public static final ValueType<Double> SHARE = number("a number from 0 to 1", value -> value >= 0 && value <= 1);
    public static final ValueType<Double> BELOW_ONE =
            number("a number from 0 to below 1", value -> value >= 0 && value < 1);
    public static final ValueType<Double> FRACTION =
            number("a number above 0 and below 1", value -> value > 0 && value < 1);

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

    public static ValueType<Integer> whole(int min) {
        return whole("a whole number from " + min, min, Integer.MAX_VALUE);
    }

    public static ValueType<Integer> whole(int min, int max) {
        return whole("a whole number from " + min + " to " + max, min, max);
    }

    private static ValueType<Integer> whole(String description, int min, int max) {
        return checked(
                description,
                value -> value.canConvertToExactIntegral() && value.asDouble() >= min && value.asDouble() <= max,
                JsonNode::asInt);
    }

    public static ValueType<String> oneOf(Collection<String> names) {
        return new ValueType<>(String.join(", ", names), value -> {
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
                value -> Enum.valueOf(type, names.read(value).toUpperCase(Locale.ROOT)));
    }

    public static <T> ValueType<List<T>> listOf(ValueType<T> element, int min, int max) {
        return checked(
                "a list of %d to %d items, each %s".formatted(min, max, element.description()),
                value -> value.isArray() && value.size() >= min && value.size() <= max,
                value -> value.valueStream().map(element::read).toList());
    }

    static <T> ValueType<T> checked(String description, Predicate<JsonNode> valid, Function<JsonNode, T> convert) {
        return new ValueType<>(description, value -> {
            if (!valid.test(value)) {
                throw new BadInputException(
                        "it must be " + description + ", not " + StringUtils.abbreviate(value.toString(), 80) + ".");
            }
            return convert.apply(value);
        });
    }

    private static ValueType<Double> number(String description, DoublePredicate inRange) {
        return checked(
                description,
                value -> value.isNumber() && Double.isFinite(value.asDouble()) && inRange.test(value.asDouble()),
                JsonNode::asDouble);
    }
}
