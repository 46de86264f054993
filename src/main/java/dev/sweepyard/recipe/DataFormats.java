package dev.sweepyard.recipe;

import com.google.common.base.Splitter;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Column;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.Spelling;
import dev.sweepyard.data.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of data file: one for each task's rows, plain text, and synonyms. */
public final class DataFormats {
    public static final String TEXT = "text";
    public static final String SYNONYMS = "synonyms";

    private static final Splitter WORDS =
            Splitter.onPattern("[,;\t]").trimResults().omitEmptyStrings();

    private DataFormats() {}

    /** The task whose rows have this format; empty for plain lines. */
    public static Optional<TaskDefinition> task(String format) {
        List<String> known = Stream.concat(Tasks.ALL.keySet().stream(), Stream.of(TEXT, SYNONYMS))
                .toList();
        if (!known.contains(format)) {
            throw new BadInputException("The format '" + format + "' is not known. " + Spelling.suggest(format, known));
        }
        return Optional.ofNullable(Tasks.ALL.get(format));
    }

    public static List<Column> columns(String format) {
        return task(format).map(TaskDefinition::columns).orElse(List.of());
    }

    public static List<Suspect> suspects(String format, List<Row> rows) {
        return task(format).map(task -> task.suspects(rows)).orElse(List.of());
    }

    public static List<Row> read(String format, DataFile file) {
        return task(format).map(task -> task.read(file)).orElseGet(() -> readLines(format, file));
    }

    private static List<Row> readLines(String format, DataFile file) {
        List<String> lines = file.within(DataFile.MAX_BYTES)
                .read(text -> text.lines().map(TextFile::tidy).toList());
        List<Row> rows = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            if (format.equals(SYNONYMS) && synonyms(line).size() == 1) {
                throw file.line(index + 1L)
                        .error(
                                "a word has no synonyms. Write the word, then its synonyms, separated by commas or tabs.");
            }
            if (WORDS.split(line).iterator().hasNext()) {
                rows.add(new Row(String.valueOf(rows.size()), Map.of(TEXT, line), null, null));
            }
        }
        if (rows.isEmpty()) {
            throw new BadInputException(file.name() + " has no text.");
        }
        return rows;
    }

    /** A word, then its synonyms. */
    public static List<String> synonyms(String line) {
        return WORDS.splitToList(line);
    }
}
