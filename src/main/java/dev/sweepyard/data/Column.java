package dev.sweepyard.data;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A column that a task reads, with the headings that stand for it, most preferred first. */
public record Column(String name, boolean required, List<String> spellings) {
    private static final Pattern DECORATION = Pattern.compile("[\\s\\p{Z}_-]");

    public static Column required(String... spellings) {
        return new Column(spellings[0], true, List.of(spellings));
    }

    public static Column optional(String... spellings) {
        return new Column(spellings[0], false, List.of(spellings));
    }

    Column spelt(List<String> headings) {
        return new Column(name, required, headings);
    }

    Column without(List<String> headings) {
        List<String> folded = headings.stream().map(Column::fold).toList();
        return spelt(spellings.stream()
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

    private static String fold(String heading) {
        return DECORATION.matcher(TextFile.tidy(heading)).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
