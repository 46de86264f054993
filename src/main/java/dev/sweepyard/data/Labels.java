package dev.sweepyard.data;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The categories of a sweep, in the order of a model's outputs.
 *
 * @param negative the one that means "none of these", if there is one
 */
public record Labels(List<String> names, @Nullable String negative) {
    /** For a task whose labels are numbers. */
    public static final Labels NONE = new Labels(List.of(), null);

    /** -1 without a negative label. */
    public int negativeIndex() {
        return negative == null ? -1 : names.indexOf(negative);
    }

    /** Gives each row its category's index. A category that is not one of these leaves its row unlabelled. */
    public List<Row> number(List<Row> rows) {
        Map<String, Double> indices = new HashMap<>();
        names.forEach(name -> indices.put(name, (double) indices.size()));
        return rows.stream()
                .map(row -> {
                    if (row.category() == null) {
                        return row;
                    }
                    Double index = indices.get(row.category());
                    return new Row(row.id(), row.inputs(), index, index == null ? null : row.category());
                })
                .toList();
    }

    public Optional<Row> firstUnknown(List<Row> rows) {
        Set<String> known = Set.copyOf(names);
        return rows.stream()
                .filter(row -> row.category() != null && !known.contains(row.category()))
                .findFirst();
    }
}
