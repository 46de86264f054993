package dev.sweepyard.cli;

import com.google.common.collect.Lists;
import dev.sweepyard.data.Percent;
import dev.sweepyard.sweep.DataReport;
import dev.sweepyard.sweep.DataReport.Pair;
import dev.sweepyard.sweep.DataReport.Shift;
import dev.sweepyard.sweep.DataReport.Split;
import dev.sweepyard.sweep.TokenCounter;
import dev.sweepyard.sweep.TokenLengths;
import dev.sweepyard.sweep.TokenReport;
import dev.sweepyard.ui.Variation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A data report as tables with a column for each split. */
final class DataReportView {
    private static final int MOST_LINES = 12;
    private static final int LONGEST_BAR = 12;

    private DataReportView() {}

    static void print(DataReport report) {
        List<Split> splits = report.splits();
        Terminal.print("");
        Terminal.table(List.of(
                line("data", splits, Split::name),
                line("rows", splits, Split::rows),
                line("repeated", splits, split -> split.repeated().rows()),
                line("conflicting", splits, split -> split.conflicting().rows())));
        histogram("label", splits, Split::labels);
        splits.stream()
                .flatMap(split -> split.entityTypes().keySet().stream())
                .distinct()
                .forEach(entity -> histogram(
                        entity + " type", splits, split -> split.entityTypes().getOrDefault(entity, Map.of())));
        Terminal.print("");
        Terminal.table(Stream.concat(
                        Stream.of(List.of("rows of", "against", "same input", "same text", "label shift")),
                        report.pairs().stream().map(DataReportView::comparison))
                .toList());
    }

    static void printTokens(TokenReport report) {
        List<String> varying = Variation.parameters(
                Lists.transform(report.entries(), entry -> entry.parameters().values()));
        List<List<String>> lines = new ArrayList<>(
                List.of(List.of("tokens a row", "median", "99% within", "longest", "max_length", "cut")));
        for (TokenReport.Entry entry : report.entries()) {
            TokenLengths lengths = entry.lengths();
            String encoding = varying.stream()
                    .map(name -> name + "="
                            + Report.value(entry.parameters().values().get(name)))
                    .collect(Collectors.joining(" "));
            lines.add(Stream.of(
                            encoding.isEmpty() ? "every trial" : encoding,
                            lengths.median(),
                            lengths.p99(),
                            lengths.longest(),
                            lengths.maxLength(),
                            Percent.of(lengths.cutShare()))
                    .map(String::valueOf)
                    .toList());
        }
        Terminal.print("");
        if (!report.entries().isEmpty()) {
            Terminal.table(lines);
        }
        if (report.entries().stream().anyMatch(entry -> entry.lengths().sampled())) {
            Terminal.print("Tokens were counted in a sample of " + TokenCounter.MOST_ROWS + " rows.");
        }
        if (report.unmeasured() > 0) {
            Terminal.print("Tokens were not counted for " + report.unmeasured()
                    + " of the trials' models and encodings. Each run's log has its own.");
        }
    }

    private static List<String> comparison(Pair pair) {
        Shift shift = pair.labelShift();
        return List.of(
                pair.split(),
                pair.against(),
                String.valueOf(pair.sameInput().rows()),
                String.valueOf(pair.sameText().rows()),
                shift == null ? "-" : Percent.of(shift.distance()));
    }

    private static void histogram(String title, List<Split> all, Function<Split, Map<String, Integer>> counts) {
        List<Split> splits =
                all.stream().filter(split -> !counts.apply(split).isEmpty()).toList();
        List<String> names = splits.stream()
                .flatMap(split -> counts.apply(split).keySet().stream())
                .distinct()
                .toList();
        List<List<String>> groups = new ArrayList<>(names.stream().map(List::of).toList());
        if (names.size() > MOST_LINES) {
            groups.subList(MOST_LINES - 1, names.size()).clear();
            groups.add(names.subList(MOST_LINES - 1, names.size()));
        }
        ToDoubleBiFunction<Split, List<String>> share = (split, group) -> group.stream()
                        .mapToDouble(name -> counts.apply(split).getOrDefault(name, 0))
                        .sum()
                / split.rows();
        double largest = splits.stream()
                .flatMapToDouble(split -> groups.stream().mapToDouble(group -> share.applyAsDouble(split, group)))
                .max()
                .orElseThrow();
        List<List<String>> lines = new ArrayList<>(List.of(line(title, splits, Split::name)));
        groups.forEach(group -> lines.add(line(
                group.size() == 1 ? group.get(0) : "(" + group.size() + " more)",
                splits,
                split -> bar(share.applyAsDouble(split, group), largest))));
        Terminal.print("");
        Terminal.table(lines);
    }

    private static String bar(double share, double largest) {
        return "%6s %s".formatted(Percent.of(share), "#".repeat((int) Math.round(LONGEST_BAR * share / largest)));
    }

    private static List<String> line(String title, List<Split> splits, Function<Split, Object> cell) {
        return Stream.concat(Stream.of(title), splits.stream().map(cell).map(String::valueOf))
                .toList();
    }
}
