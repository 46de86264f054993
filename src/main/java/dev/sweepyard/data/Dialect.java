package dev.sweepyard.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a user says of a file that cannot be told from the file.
 *
 * @param columns for some of a task's columns, by name, the heading that stands for it in place of the usual ones
 */
public record Dialect(Charset encoding, Map<String, String> columns) {
    public static final Dialect USUAL = new Dialect(UTF_8, Map.of());

    // Java's own "cp949" is IBM's code page. Everyone else means Windows', which also holds all of EUC-KR.
    private static final Set<String> KOREAN_WINDOWS = Set.of("cp949", "cp-949", "uhc", "euc-kr", "euc_kr", "euckr");

    public Dialect {
        Map<String, String> byHeading = new HashMap<>();
        new TreeMap<>(columns).forEach((name, heading) -> {
            String twin = byHeading.put(Column.fold(heading), name);
            if (twin != null) {
                throw new BadInputException(
                        "the columns '" + twin + "' and '" + name + "' have the same heading. Change one.");
            }
        });
    }

    public static Charset encodingNamed(String name) {
        String folded = name.strip().toLowerCase(Locale.ROOT);
        try {
            // Python's name for UTF-8 with a byte-order mark.
            return Charset.forName(KOREAN_WINDOWS.contains(folded) ? "windows-949" : folded.replace("-8-sig", "-8"));
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "the encoding '" + name + "' is not known. Name one such as utf-8, cp949, utf-16 or cp1252.", e);
        }
    }

    /** The name that {@link #encodingNamed} takes. */
    public String encodingName() {
        return encoding.name().replace("x-windows-949", "cp949");
    }

    /** The columns as this file has them. A heading that the user gave to one column stands for no other. */
    public List<Column> respell(List<Column> usual) {
        return usual.stream()
                .map(column -> {
                    String heading = columns.get(column.name());
                    if (heading == null) {
                        return column.without(columns.values()).alsoSpelt(nestedHeadings(column));
                    }
                    // Rows to predict have no label, and a column with parts may be there only as those.
                    boolean mayLack = column.name().equals(Column.LABEL)
                            || usual.stream().anyMatch(other -> other.name().startsWith(column.name() + "."));
                    return new Column(column.name(), !mayLack, List.of(heading));
                })
                .toList();
    }

    /** If {@code subject} is called {@code head}, then {@code subject.word} may be {@code head.word}. */
    private List<String> nestedHeadings(Column column) {
        int dot = column.name().indexOf('.');
        String whole = dot < 0 ? null : columns.get(column.name().substring(0, dot));
        return whole == null ? List.of() : List.of(whole + column.name().substring(dot));
    }
}
