package dev.sweepyard.cli;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.store.ReaderAccess.Answer;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answer to a query, in the shapes that {@code sql} prints. */
record QueryRows(Answer answer) {
    private static final ObjectReader EXACT = Json.MAPPER
            .reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

    /** The header and the rows. Null is an empty cell. */
    List<List<String>> lines() {
        return Stream.concat(
                        Stream.of(answer.columns()),
                        answer.rows().stream()
                                .map(row -> row.stream()
                                        .map(value -> Objects.toString(value, ""))
                                        .toList()))
                .toList();
    }

    /** An object for each row, with numbers, booleans and JSON as such. */
    JsonNode objects() throws IOException {
        List<String> columns = answer.columns();
        for (String column : columns) {
            if (Collections.frequency(columns, column) > 1) {
                throw new BadInputException(
                        "Two columns are named " + column + ", and JSON would keep only one. Rename one with AS.");
            }
        }
        ArrayNode objects = Json.MAPPER.createArrayNode();
        for (List<@Nullable String> row : answer.rows()) {
            ObjectNode object = objects.addObject();
            for (int column = 0; column < columns.size(); column++) {
                object.set(
                        columns.get(column),
                        typed(row.get(column), answer.types().get(column)));
            }
        }
        return objects;
    }

    private static JsonNode typed(@Nullable String text, String type) throws IOException {
        if (text == null) {
            return NullNode.instance;
        }
        return switch (type) {
            case "bool" -> BooleanNode.valueOf(text.equals("t"));
            case "json", "jsonb" -> EXACT.readTree(text);
            case "int2", "int4", "int8", "float4", "float8", "numeric" ->
                text.matches("NaN|-?Infinity") ? TextNode.valueOf(text) : EXACT.readTree(text);
            default -> TextNode.valueOf(text);
        };
    }
}
