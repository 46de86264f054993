package dev.sweepyard.data;

import java.util.List;
import java.util.regex.Pattern;

/** Reads the records of a CSV, TSV, JSON or JSON Lines file. */
public final class Table {
    private static final Pattern JSON_START = Pattern.compile("\\s*(\\[\\s*)?\\{");

    private Table() {}

    public static List<Cells> read(TextFile file, List<Column> columns) {
        List<Cells> records = JSON_START.matcher(file.text()).lookingAt()
                ? JsonTable.read(file, columns)
                : DelimitedTable.read(file, columns);
        if (records.isEmpty()) {
            throw new BadInputException(file.name() + " has no rows.");
        }
        return records;
    }
}
