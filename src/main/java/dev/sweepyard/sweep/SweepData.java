package dev.sweepyard.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.Spelling;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.Suspect;
import dev.sweepyard.recipe.TaptParameters;
import dev.sweepyard.sweep.DataFiles.Role;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A sweep's files once they are read, and found to fit each other. */
public final class SweepData {
    private static final int NAMED_EXAMPLES = 5;

    /** One file's rows, under the name that messages show. */
    public record Input(String name, List<Row> rows) {}

    private final SweepFile file;
    private final Map<Role, Input> inputs = new TreeMap<>();
    private final Map<Role, List<Suspect>> suspects = new TreeMap<>();
    private final Supplier<DataReport> report = Suppliers.memoize(this::describe);
    private final Input train;
    private final Labels labels;

    public SweepData(SweepFile file, BiFunction<Role, Field, Input> reader) {
        this.file = file;
        file.data().sources().forEach((role, source) -> {
            Input input = reader.apply(role, source);
            role.check(input.name(), input.rows());
            inputs.put(role, input);
        });
        train = requireNonNull(inputs.get(Role.TRAIN));
        labels = file.data()
                .section()
                .locate(() -> file.task().labels(train.rows(), file.data().labels()));
        inputs.forEach(this::checkLabels);
        if (!inputs.containsKey(Role.VALIDATION)) {
            byRole().eachFold().forEach(this::checkSplit);
        }
    }

    /** The plan, given the id under which each file is kept. */
    public DataPlan plan(BiFunction<Role, Input, String> id) {
        Map<Role, String> ids = new TreeMap<>();
        inputs.forEach((role, input) -> ids.put(role, id.apply(role, input)));
        return file.data().plan(ids, labels);
    }

    /** One for each fold. */
    public List<Splits> splits() {
        return byRole().eachFold().stream()
                .map(fold -> fold.load(file.task(), this::rows))
                .toList();
    }

    public DataReport report() {
        return report.get();
    }

    public List<Suspect> suspects(Role role) {
        return suspects.computeIfAbsent(
                role, first -> DataFormats.suspects(role.format(file.task()), rows(role.name())));
    }

    /** The report's warnings among them. */
    public List<String> notices() {
        List<String> notices = new ArrayList<>(report().warnings());
        if (inputs.containsKey(Role.UNLABELLED) && !file.sets(TaptParameters.EPOCHS)) {
            notices.add("data.unlabelled has no effect without tapt_epochs.");
        }
        Optional<Parameter<?>> synonyms = file.task().synonymSwitch();
        if (inputs.containsKey(Role.SYNONYMS) && synonyms.filter(file::sets).isEmpty()) {
            notices.add("data.synonyms has no effect "
                    + synonyms.map(parameter -> "without " + parameter.name()).orElse("on this task") + ".");
        }
        if (!labels.names().isEmpty()) {
            noteLabels(notices);
        }
        suspects(Role.TRAIN).stream()
                .collect(Collectors.groupingBy(
                        Suspect::reason,
                        LinkedHashMap::new,
                        Collectors.mapping(
                                suspect -> train.rows().get(suspect.position()).id(), Collectors.toList())))
                .forEach((reason, ids) ->
                        notices.add("In %d of the rows of %s, %s (id %s). results.suspect_rows lists them."
                                .formatted(ids.size(), train.name(), reason, some(ids))));
        return notices;
    }

    private DataReport describe() {
        return DataReport.of(file.task(), byRole(), this::rows);
    }

    private void noteLabels(List<String> notices) {
        if (labels.negative() == null) {
            notices.add(
                    "No label is negative, so micro-F1 counts every label and equals accuracy. If one means \"no relation\", name it as data.negative_label.");
        }
        Input test = inputs.get(Role.TEST);
        if (test != null) {
            labels.firstUnknown(test.rows())
                    .ifPresent(row -> notices.add("Every label in " + test.name() + " is '" + row.category()
                            + "', so it counts as unlabelled."));
        }
        Splits splits = byRole().load(file.task(), this::rows);
        Set<String> absent = Sets.difference(
                new LinkedHashSet<>(labels.names()),
                splits.validation().stream().map(Row::category).collect(Collectors.toSet()));
        if (!absent.isEmpty()) {
            notices.add("%d of the %d labels have no validation row, so AUPRC leaves them out: %s."
                    .formatted(absent.size(), labels.names().size(), some(absent)));
        }
    }

    private void checkLabels(Role role, Input input) {
        boolean placeholder = role == Role.TEST && Row.distinctLabels(input.rows()) == 1;
        labels.firstUnknown(input.rows()).filter(row -> !placeholder).ifPresent(row -> {
            throw new BadInputException("%s: the row with id %s has the label '%s', which is not %s. %s"
                    .formatted(
                            input.name(),
                            row.id(),
                            row.category(),
                            file.data().labels().names().isEmpty()
                                    ? "in " + train.name() + " (data.labels can add it)"
                                    : "in data.labels",
                            Spelling.suggest(String.valueOf(row.category()), labels.names())));
        });
    }

    private void checkSplit(DataPlan plan) {
        Splits splits = plan.load(file.task(), this::rows);
        String part = plan.fold() == 0 ? "the hold-out" : "fold " + plan.fold();
        if (splits.validation().size() < 2) {
            throw new BadInputException(train.name() + " has too few different rows of each label to give " + part
                    + " two. Add rows, use " + (plan.fold() == 0 ? "a larger hold-out" : "fewer folds")
                    + ", or give a validation file.");
        }
        Role.TRAIN.check("What " + part + " leaves of " + train.name(), splits.train());
        Role.VALIDATION.check(
                org.apache.commons.lang3.StringUtils.capitalize(part) + " of "
                        + splits.validation().size() + " rows from " + train.name(),
                splits.validation());
    }

    private DataPlan byRole() {
        return plan((role, input) -> role.name());
    }

    private List<Row> rows(String role) {
        return requireNonNull(inputs.get(Role.valueOf(role))).rows();
    }

    static String some(Collection<String> items) {
        return items.stream()
                .limit(NAMED_EXAMPLES)
                .collect(Collectors.joining(", ", "", items.size() > NAMED_EXAMPLES ? ", ..." : ""));
    }
}
