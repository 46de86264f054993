package dev.sweepyard.data;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A column that a task reads, with the headings that stand for it, most preferred first. */
public record Column(String name, boolean required, List<String> spellings) {
    public static final String ID = "id";
    public static final String LABEL = "label";

    private static final Pattern DECORATION = Pattern.compile("[\\s\\p{Z}_-]");

    public static Column required(String... spellings) {
        return new Column(spellings[0], true, List.of(spellings));
    }

    public static Column optional(String... spellings) {
        return new Column(spellings[0], false, List.of(spellings));
    }

    /** The one that has this among its spellings. */
    public static Column named(String spelling, List<Column> columns) {
        return columns.stream()
                .filter(column -> !column.find(List.of(spelling)).isEmpty())
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        columns.isEmpty()
                                ? "this kind of file has no columns."
                                : "the task has no column '" + spelling + "'. "
                                        + Spelling.suggest(
                                                spelling,
                                                columns.stream()
                                                        .map(Column::name)
                                                        .toList())));
    }

    Column alsoSpelt(List<String> preferred) {
        return new Column(
                name,
                required,
                Stream.concat(preferred.stream(), spellings.stream()).toList());
    }

    Column without(Collection<String> headings) {
        List<String> folded = headings.stream().map(Column::fold).toList();
        return new Column(
                name,
                required,
                spellings.stream()
                        .filter(spelling -> !folded.contains(fold(spelling)))
                        .toList());
    }

    /** The positions of the headings that match the best spelling present. More than one is ambiguous. */
    List<Integer> find(List<String> headings) {
        List<String> folded = headings.stream().map(Column::fold).toList();
        return spellings.stream()
                .map(Column::fold)
                .filter(folded::contains)
                .limit(1)
                .flatMap(match -> IntStream.range(0, folded.size())
                        .filter(i -> folded.get(i).equals(match))
                        .boxed())
                .toList();
    }

    static String fold(String heading) {
        return DECORATION.matcher(TextFile.tidy(heading)).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
