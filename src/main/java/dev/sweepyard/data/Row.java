package dev.sweepyard.data;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of a data set: its id in the user's file, its inputs by canonical column name, and its label if any.
 *
 * @param label a number; for a category, its index once {@link Labels#number} has given it one
 * @param category a label that is a name
 */
public record Row(
        String id,
        Map<String, String> inputs,
        @Nullable Double label,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String category) {
    public String input(String column) {
        return requireNonNull(inputs.get(column), column);
    }

    /** The label of a row that is known to have one. */
    public double gold() {
        return requireNonNull(label, "label");
    }

    public static double[] gold(List<Row> rows) {
        return rows.stream().mapToDouble(Row::gold).toArray();
    }

    public static boolean labelled(List<Row> rows) {
        return !rows.isEmpty() && rows.stream().allMatch(row -> row.label() != null || row.category() != null);
    }

    public static long distinctLabels(List<Row> rows) {
        return rows.stream()
                .map(row -> Arrays.asList(row.label(), row.category()))
                .distinct()
                .count();
    }
}
