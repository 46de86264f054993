package dev.sweepyard.sweep;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.sweep.DataFiles.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.hipparchus.stat.inference.ChiSquareTest;
import org.jspecify.annotations.Nullable;

/**
 * What a task's rows are like, and how its splits compare.
 *
 * @param pairs each split against each earlier one
 * @param warnings those findings that are large enough to mislead
 */
public record DataReport(List<Split> splits, List<Pair> pairs, List<String> warnings) {
    private static final int NAMED_ROWS = 5;

    /**
     * One split, or one uploaded file.
     *
     * @param labels rows by label or range of labels; empty without labels
     * @param entityTypes for each of a row's entities, rows by its type
     * @param repeated rows with the input and the label of an earlier row
     * @param conflicting rows with the input of an earlier row, but a label that is new to it
     */
    public record Split(
            String name,
            int rows,
            Map<String, Integer> labels,
            Map<String, Map<String, Integer>> entityTypes,
            Finding repeated,
            Finding conflicting) {}

    /**
     * Two splits.
     *
     * @param sameInput rows of {@code split} whose whole input is in {@code against}
     * @param sameText those whose text is: a pair in either order, or a sentence with any entities
     * @param labelShift null unless both have labels
     */
    public record Pair(
            String split,
            String against,
            Finding sameInput,
            Finding sameText,
            @Nullable Shift labelShift) {}

    /** Some of a split's rows, with the ids of the first few. */
    public record Finding(int rows, double share, List<String> firstIds) {
        private static Finding of(List<Row> found, List<Row> among) {
            return new Finding(
                    found.size(),
                    (double) found.size() / among.size(),
                    found.stream().limit(NAMED_ROWS).map(Row::id).toList());
        }
    }

    /**
     * How two label histograms differ.
     *
     * @param distance total variation: the share of rows whose label would have to change to make them alike
     * @param chance of so large a difference between random draws from one source, by the chi-squared test
     * @param label the one whose share differs most
     */
    public record Shift(double distance, double chance, String label, double share, double shareAgainst) {}

    /** With folds, it is of the first. */
    public static DataReport of(TaskDefinition task, DataPlan plan, Function<String, List<Row>> rowsOf) {
        Splits splits = plan.eachFold().get(0).load(task, rowsOf);
        Map<String, List<Row>> byName = new LinkedHashMap<>();
        byName.put(Role.TRAIN.key(), splits.train());
        byName.put(Role.VALIDATION.key(), splits.validation());
        byName.put(Role.TEST.key(), splits.test());
        byName.values().removeIf(List::isEmpty);
        return of(task, byName);
    }

    public static DataReport of(TaskDefinition task, Map<String, List<Row>> byName) {
        LabelBins bins = LabelBins.over(byName.values().stream()
                .filter(Row::labelled)
                .flatMap(List::stream)
                .toList());
        List<List<Row>> rows = List.copyOf(byName.values());
        List<Split> splits = new ArrayList<>();
        List<Pair> pairs = new ArrayList<>();
        byName.forEach((name, own) -> {
            Split split = split(task, name, own, bins);
            for (int earlier = 0; earlier < splits.size(); earlier++) {
                Split against = splits.get(earlier);
                pairs.add(new Pair(
                        name,
                        against.name(),
                        shared(own, rows.get(earlier), Row::inputs),
                        shared(own, rows.get(earlier), task::splitKey),
                        split.labels().isEmpty() || against.labels().isEmpty() ? null : shift(split, against)));
            }
            splits.add(split);
        });
        return new DataReport(splits, pairs, DataWarnings.of(splits, pairs));
    }

    private static Split split(TaskDefinition task, String name, List<Row> rows, LabelBins bins) {
        List<Row> repeated = new ArrayList<>();
        List<Row> conflicting = new ArrayList<>();
        SetMultimap<Map<String, String>, String> labelsSeen = HashMultimap.create();
        Map<String, Map<String, Integer>> types = new LinkedHashMap<>();
        for (Row row : rows) {
            boolean seen = labelsSeen.containsKey(row.inputs());
            if (!labelsSeen.put(row.inputs(), row.category() + " " + row.label())) {
                repeated.add(row);
            } else if (seen) {
                conflicting.add(row);
            }
            task.entityTypes(row)
                    .forEach((entity, type) -> types.computeIfAbsent(entity, first -> new TreeMap<>())
                            .merge(type, 1, Integer::sum));
        }
        return new Split(
                name,
                rows.size(),
                Row.labelled(rows) ? bins.count(rows) : Map.of(),
                types,
                Finding.of(repeated, rows),
                Finding.of(conflicting, rows));
    }

    private static Finding shared(List<Row> rows, List<Row> others, Function<Row, Object> key) {
        Set<Object> known = others.stream().map(key).collect(toSet());
        return Finding.of(
                rows.stream().filter(row -> known.contains(key.apply(row))).toList(), rows);
    }

    private static Shift shift(Split split, Split against) {
        List<String> labels = split.labels().keySet().stream()
                .filter(label -> share(split, label) + share(against, label) > 0)
                .toList();
        Function<Split, long[]> counts = of -> labels.stream()
                .mapToLong(label -> of.labels().getOrDefault(label, 0))
                .toArray();
        ToDoubleFunction<String> change = label -> Math.abs(share(split, label) - share(against, label));
        String most = labels.stream().max(Comparator.comparingDouble(change)).orElseThrow();
        return new Shift(
                labels.stream().mapToDouble(change).sum() / 2,
                labels.size() < 2
                        ? 1
                        : new ChiSquareTest()
                                .chiSquareTestDataSetsComparison(counts.apply(split), counts.apply(against)),
                most,
                share(split, most),
                share(against, most));
    }

    private static double share(Split split, String label) {
        return (double) split.labels().getOrDefault(label, 0) / split.rows();
    }
}
