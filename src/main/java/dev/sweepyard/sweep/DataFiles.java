package dev.sweepyard.sweep;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Column;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Dialect;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.ValueType;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The {@code data} section: for each role, a path relative to the sweep file or an uploaded data set.
 *
 * @param holdout the share of train that validates; 0 with a validation file or folds
 * @param ungrouped whether a split may part rows with equal text
 * @param labels what the section says of the categories
 */
public record DataFiles(
        Field section,
        Map<Role, Field> sources,
        Map<Role, Dialect> dialects,
        double holdout,
        int folds,
        boolean ungrouped,
        long seed,
        Labels labels) {
    private static final int MAX_FOLDS = 20;
    private static final String PATH = "path";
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

        private boolean needsLabels() {
            return this == TRAIN || this == VALIDATION;
        }

        /** Refuses rows that cannot serve in this role. */
        public void check(String fileName, List<Row> rows) {
            if (!needsLabels()) {
                return;
            }
            if (!Row.labelled(rows)) {
                throw new BadInputException(fileName + " has no labels, which " + key()
                        + " data needs. Add a column named 'label', or give its heading in the setting 'columns'.");
            }
            if (Row.distinctLabels(rows) < 2) {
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

    /** How the role's file is written. For a role without a file, what the section says of all files. */
    public Dialect dialect(Role role) {
        return requireNonNull(dialects.get(role));
    }

    public List<Row> read(TaskDefinition task, Role role, Path path, String name) {
        List<Row> rows = DataFormats.read(role.format(task), DataFile.at(path, name, dialect(role)));
        String heading = dialect(role).columns().get(Column.LABEL);
        if (heading != null && role.needsLabels() && !Row.labelled(rows)) {
            throw new BadInputException(
                    name + " has no labels under the heading '" + heading + "', which 'columns' gives for them.");
        }
        return rows;
    }

    static DataFiles parse(Field section, TaskDefinition task) {
        section.allowOnly(Stream.concat(
                        Arrays.stream(Role.values()).map(Role::key),
                        Stream.of("seed", "labels", "negative_label", Dialects.ENCODING, Dialects.COLUMNS))
                .toList());
        section.get(Role.TRAIN.key());
        Optional<Field> split = section.find(Role.VALIDATION.key())
                .filter(field -> field.json().isObject() && !field.json().has(PATH));
        Dialect shared = Dialects.parse(section, Dialect.USUAL, task.columns());
        Map<Role, Field> sources = new TreeMap<>();
        Map<Role, Dialect> dialects = new TreeMap<>();
        for (Role role : Role.values()) {
            dialects.put(role, shared);
            section.find(role.key())
                    .filter(entry -> role != Role.VALIDATION || split.isEmpty())
                    .ifPresent(entry -> {
                        Field source = entry;
                        if (entry.json().isObject()) {
                            entry.allowOnly(List.of(PATH, Dialects.ENCODING, Dialects.COLUMNS));
                            dialects.put(role, Dialects.parse(entry, shared, DataFormats.columns(role.format(task))));
                            source = entry.get(PATH);
                        }
                        source.as(ValueType.TEXT);
                        sources.put(role, source);
                    });
        }
        int seed = section.find("seed", ValueType.whole(0)).orElse(0);
        if (sources.containsKey(Role.VALIDATION)) {
            return new DataFiles(section, sources, dialects, 0, 0, false, 0, labels(section));
        }
        split.ifPresent(field -> field.allowOnly(List.of("holdout", "folds", "group", PATH)));
        Optional<Double> holdout = split.flatMap(field -> field.find("holdout", ValueType.FRACTION));
        int folds = split.flatMap(field -> field.find("folds", ValueType.whole(2, MAX_FOLDS)))
                .orElse(0);
        if (holdout.isPresent() && folds > 0) {
            throw split.get().error("'holdout' and 'folds' both split train. Keep one.");
        }
        boolean grouped =
                split.flatMap(field -> field.find("group", ValueType.FLAG)).orElse(true);
        return new DataFiles(
                section,
                sources,
                dialects,
                folds > 0 ? 0 : holdout.orElse(DEFAULT_HOLDOUT),
                folds,
                !grouped,
                seed,
                labels(section));
    }

    DataPlan plan(Map<Role, String> ids, Labels found) {
        return new DataPlan(
                requireNonNull(ids.get(Role.TRAIN)),
                ids.get(Role.VALIDATION),
                holdout,
                seed,
                ids.get(Role.TEST),
                ids.get(Role.UNLABELLED),
                ids.get(Role.SYNONYMS),
                folds,
                0,
                ungrouped,
                found.equals(Labels.NONE) ? null : found);
    }

    private static Labels labels(Field section) {
        Set<String> names = new LinkedHashSet<>();
        for (Field item : section.find("labels").map(Field::items).orElse(List.of())) {
            if (!names.add(TextFile.tidy(item.name()))) {
                throw item.error("'" + item.name() + "' is listed twice. Remove one.");
            }
        }
        return new Labels(
                List.copyOf(names),
                section.find("negative_label")
                        .map(field -> TextFile.tidy(field.name()))
                        .orElse(null));
    }
}
