package dev.sweepyard.data;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A JSON array of objects, or one object a line. Keys of nested objects count as columns: {@code labels.label}. */
final class JsonTable {
    private JsonTable() {}

    static List<Cells> read(TextFile file, List<Column> columns) {
        List<Cells> records = new ArrayList<>();
        Map<List<String>, Header> headers = new HashMap<>();
        try (JsonParser parser = Json.MAPPER.createParser(file.text())) {
            parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                long line = parser.currentTokenLocation().getLineNr();
                if (token == JsonToken.START_OBJECT) {
                    Map<String, String> flat = new LinkedHashMap<>();
                    flatten("", parser.readValueAsTree(), flat);
                    Header header = headers.computeIfAbsent(
                            List.copyOf(flat.keySet()), keys -> Header.match(file, line, keys, columns));
                    records.add(new Cells(file, line, header.pick(List.copyOf(flat.values())), false));
                } else if (token.isScalarValue()) {
                    throw file.error(line, "each row must be a JSON object.");
                }
            }
        } catch (JsonProcessingException e) {
            JsonLocation where = e.getLocation();
            throw file.error(
                    where == null ? 1 : where.getLineNr(),
                    "this is not valid JSON: " + e.getOriginalMessage().replaceFirst(": enable `.*", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return records;
    }

    private static void flatten(String prefix, JsonNode object, Map<String, String> flat) {
        object.forEachEntry((key, value) -> {
            if (value.isObject()) {
                flatten(prefix + key + ".", value, flat);
            } else if (!value.isArray()) {
                flat.put(prefix + key, value.asText(""));
            }
        });
    }
}
