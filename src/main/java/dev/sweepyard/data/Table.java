package dev.sweepyard.data;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Reads the records of a CSV, TSV, JSON or JSON Lines file, holding one at a time. */
public final class Table {
    private Table() {}

    /** Lines above a header are a title, but it is an error if {@code isData} holds for one. */
    public static void read(DataFile file, List<Column> columns, Predicate<Cells> isData, Consumer<Cells> each) {
        long records = file.read(Table::isJson)
                ? new JsonTable(columns).read(file, each)
                : new DelimitedTable(file, columns, isData).read(each);
        if (records == 0) {
            throw new BadInputException(file.name() + " has no rows.");
        }
    }

    /** What the value would be as a record of a JSON file. */
    public static Cells record(JsonNode object, Place place, List<Column> columns) {
        return new JsonTable(columns).cells(object, place);
    }

    private static boolean isJson(Reader text) throws IOException {
        int first = nextInk(text);
        return (first == '[' ? nextInk(text) : first) == '{';
    }

    private static int nextInk(Reader text) throws IOException {
        int next = text.read();
        while (next >= 0 && Character.isWhitespace(next)) {
            next = text.read();
        }
        return next;
    }
}
