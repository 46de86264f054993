package dev.sweepyard.sweep;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The {@code data} section: for each role, a path relative to the sweep file or an uploaded data set.
 *
 * @param holdout the share of train that validates when there is no validation file, else 0
 */
public record DataFiles(Map<Role, Field> sources, double holdout, long seed) {
    private static final String UPLOADED = "dataset:";
    private static final double DEFAULT_HOLDOUT = 0.1;

    /** What a file is for. */
    public enum Role {
        TRAIN,
        VALIDATION,
        TEST,
        UNLABELLED,
        SYNONYMS;

        /** Its key in the sweep file, and its part's name in a submission. */
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String format(TaskDefinition task) {
            return switch (this) {
                case TRAIN, VALIDATION, TEST -> task.name();
                case UNLABELLED -> DataFormats.TEXT;
                case SYNONYMS -> DataFormats.SYNONYMS;
            };
        }

        /** Refuses rows that cannot serve in this role. */
        public void check(String fileName, List<Row> rows) {
            if (this != TRAIN && this != VALIDATION) {
                return;
            }
            if (!Row.labelled(rows)) {
                throw new BadInputException(
                        fileName + " has no labels, which " + key() + " data needs. Add a column named 'label'.");
            }
            if (Arrays.stream(Row.gold(rows)).distinct().count() < 2) {
                throw new BadInputException(fileName + " has the same label on every row; " + key()
                        + " data needs at least two different ones.");
            }
        }
    }

    /** The id in a reference of the form {@code dataset:ID}. */
    public static Optional<String> uploadedId(Field source) {
        String written = source.json().asText();
        return written.startsWith(UPLOADED) ? Optional.of(written.substring(UPLOADED.length())) : Optional.empty();
    }

    static DataFiles parse(Field section) {
        section.allowOnly(Stream.concat(Arrays.stream(Role.values()).map(Role::key), Stream.of("seed"))
                .toList());
        section.get(Role.TRAIN.key());
        Map<Role, Field> sources = new TreeMap<>();
        double holdout = DEFAULT_HOLDOUT;
        for (Role role : Role.values()) {
            Field source = section.find(role.key()).orElse(null);
            if (source != null && role == Role.VALIDATION && source.json().isObject()) {
                source.allowOnly(List.of("holdout"));
                holdout = source.get("holdout").as(ValueType.FRACTION);
            } else if (source != null) {
                source.as(ValueType.TEXT);
                sources.put(role, source);
            }
        }
        int seed = section.find("seed", ValueType.whole(0)).orElse(0);
        return sources.containsKey(Role.VALIDATION)
                ? new DataFiles(sources, 0, 0)
                : new DataFiles(sources, holdout, seed);
    }

    public DataPlan plan(Map<Role, String> ids) {
        return new DataPlan(
                requireNonNull(ids.get(Role.TRAIN)),
                ids.get(Role.VALIDATION),
                holdout,
                seed,
                ids.get(Role.TEST),
                ids.get(Role.UNLABELLED),
                ids.get(Role.SYNONYMS));
    }
}
