package dev.sweepyard.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What a user says of a file that cannot be told from the file.
 *
 * @param columns for some of a task's columns, the headings that stand for it in place of the usual ones
 */
public record Dialect(Charset encoding, Map<String, List<String>> columns) {
    public static final Dialect USUAL = new Dialect(UTF_8, Map.of());

    // Java's own "cp949" is IBM's code page. Everyone else means Windows', which also holds all of EUC-KR.
    private static final Set<String> KOREAN_WINDOWS = Set.of("cp949", "cp-949", "uhc", "euc-kr", "euc_kr", "euckr");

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

    String encodingName() {
        return encoding.name().replace("x-windows-", "cp");
    }

    /** A heading that the user gave to one column stands for no other. */
    public List<Column> respell(List<Column> usual) {
        List<String> names = usual.stream().map(Column::name).toList();
        columns.keySet().forEach(name -> {
            if (!names.contains(name)) {
                throw new BadInputException("the task has no column '" + name + "'. " + Spelling.suggest(name, names));
            }
        });
        List<String> taken = columns.values().stream().flatMap(List::stream).toList();
        return usual.stream()
                .map(column -> columns.containsKey(column.name())
                        ? column.spelt(columns.getOrDefault(column.name(), List.of()))
                        : column.without(taken))
                .toList();
    }
}
