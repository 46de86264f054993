package dev.sweepyard.data;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Where a task's columns are among a file's headings. */
record Header(Map<String, Integer> positions, int width) {
    static Header match(Place place, List<String> headings, List<Column> columns) {
        Map<String, Integer> positions = new HashMap<>();
        for (Column column : columns) {
            List<Integer> found = column.find(headings);
            if (found.size() > 1) {
                throw place.error("the column '" + column.name() + "' appears twice. Remove or rename one.");
            }
            if (found.isEmpty() && column.required()) {
                throw place.error(
                        "there is no column '%s' among %s. Name it %s, or give its heading in the setting 'columns' (on the command line, --column)."
                                .formatted(
                                        column.spellings().contains(column.name())
                                                ? column.name()
                                                : column.spellings().get(0),
                                        StringUtils.abbreviate(headings.toString(), 200),
                                        column.spellings().stream().collect(Collectors.joining("' or '", "'", "'"))));
            }
            found.forEach(position -> positions.put(column.name(), position));
        }
        return new Header(positions, headings.size());
    }

    Map<String, String> pick(List<String> fields) {
        Map<String, String> values = new HashMap<>();
        positions.forEach((column, position) -> values.put(column, fields.get(position)));
        return values;
    }
}
