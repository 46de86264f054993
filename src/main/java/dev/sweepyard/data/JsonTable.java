package dev.sweepyard.data;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A JSON array of objects, or one object a line. Keys of nested objects count as columns: {@code labels.label}. */
final class JsonTable {
    private static final int REMEMBERED_HEADERS = 256;
    // What pandas writes by default: an object for each column, with a key for each row.
    private static final Pattern BY_COLUMN = Pattern.compile(".+\\.\\d+");

    private final List<Column> columns;
    private final Map<List<String>, Header> headers = new HashMap<>();

    JsonTable(List<Column> columns) {
        this.columns = columns;
    }

    /** The number of records. */
    long read(DataFile file, Consumer<Cells> each) {
        return file.read(text -> {
            long records = 0;
            try (JsonParser parser = Json.MAPPER.createParser(text)) {
                parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
                for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                    if (token == JsonToken.START_OBJECT || token.isScalarValue()) {
                        Place place = file.line(parser.currentTokenLocation().getLineNr());
                        each.accept(cells(parser.readValueAsTree(), place));
                        records++;
                    }
                }
            } catch (JsonProcessingException e) {
                JsonLocation where = e.getLocation();
                throw file.line(where == null ? 1 : where.getLineNr())
                        .error("this is not valid JSON: "
                                + e.getOriginalMessage().replaceFirst(": enable `.*", ""));
            }
            return records;
        });
    }

    Cells cells(JsonNode object, Place place) {
        if (!object.isObject()) {
            throw place.error("each row must be a JSON object.");
        }
        Map<String, String> flat = new LinkedHashMap<>();
        flatten("", object, flat);
        if (headers.size() == REMEMBERED_HEADERS) {
            headers.clear();
        }
        Header header = headers.computeIfAbsent(List.copyOf(flat.keySet()), keys -> match(place, keys));
        return new Cells(place, header.pick(List.copyOf(flat.values())), false);
    }

    private Header match(Place place, List<String> keys) {
        if (columns.stream().allMatch(column -> column.find(keys).isEmpty())
                && keys.stream().allMatch(BY_COLUMN.asMatchPredicate())) {
            throw place.error(
                    "this object is no row. Write an array of rows, or one row a line (in pandas, orient=\"records\").");
        }
        return Header.match(place, keys, columns);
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
