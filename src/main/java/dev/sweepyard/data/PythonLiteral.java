package dev.sweepyard.data;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** Reads a dict as Python prints it, or as JSON. Only their strings and their null are spelt differently. */
public final class PythonLiteral {
    private static final Pattern STRING_OR_NONE =
            Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|None");
    // An escaped backslash is matched too, so that it cannot seem to start one of the others.
    private static final Pattern PYTHON_ESCAPE = Pattern.compile("\\\\(?:\\\\|x(\\p{XDigit}{2})|U(\\p{XDigit}{8}))");

    private PythonLiteral() {}

    /** Empty if the text is no dict. */
    public static Optional<JsonNode> parseDict(String text) {
        try {
            String json = STRING_OR_NONE
                    .matcher(text)
                    .replaceAll(found -> Matcher.quoteReplacement(
                            found.group().equals("None") ? "null" : Json.write(unquote(found.group()))));
            return Optional.of(Json.MAPPER
                            .reader()
                            .with(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                            .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                            .readTree(json))
                    .filter(JsonNode::isObject);
        } catch (JsonProcessingException | IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    private static String unquote(String literal) {
        return StringEscapeUtils.unescapeJson(PYTHON_ESCAPE
                .matcher(literal.substring(1, literal.length() - 1))
                .replaceAll(escape -> {
                    String hex = escape.group(1) != null ? escape.group(1) : escape.group(2);
                    return Matcher.quoteReplacement(
                            hex == null
                                    ? escape.group()
                                    : StringEscapeUtils.escapeJson(Character.toString(Integer.parseInt(hex, 16))));
                }));
    }
}
