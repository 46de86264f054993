package dev.sweepyard.data;

import com.google.common.base.Splitter;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Text separated by commas, semicolons or tabs. The line that names the columns also tells the separator. */
final class DelimitedTable {
    private static final int HEADER_SEARCH_LINES = 20;
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t');
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"]++|\"\")*+\"");
    // A last line that no file can hold. If it does not come back as a record, an open quote has swallowed it.
    private static final String END = "\0";

    private record Line(long number, List<String> fields) {
        boolean blank() {
            return fields.stream().allMatch(String::isBlank);
        }
    }

    private record Layout(int headerIndex, char separator, long columnsFound) {}

    private DelimitedTable() {}

    static List<Cells> read(TextFile file, List<Column> columns) {
        List<String> text = file.text().lines().toList();
        Layout layout = locateHeader(text, columns);
        List<String> body = text.subList(layout.headerIndex(), text.size());
        List<Line> lines =
                split(file, body, layout).stream().filter(line -> !line.blank()).toList();
        if (lines.isEmpty()) {
            return List.of();
        }
        List<String> headings = lines.get(0).fields();
        Header header = Header.match(file, lines.get(0).number(), headings, columns);
        List<Cells> records = new ArrayList<>();
        for (Line line : lines.subList(1, lines.size())) {
            if (line.fields().size() != headings.size()) {
                throw file.error(
                        line.number(),
                        "the header has %d fields but this row has %d. Put quotes around text that contains the separator."
                                .formatted(headings.size(), line.fields().size()));
            }
            records.add(new Cells(file, line.number(), header.pick(line.fields()), layout.separator() == ';'));
        }
        return records;
    }

    private static Layout locateHeader(List<String> text, List<Column> columns) {
        Layout best = new Layout(0, ',', 0);
        for (int index = 0; index < Math.min(text.size(), HEADER_SEARCH_LINES); index++) {
            for (char separator : SEPARATORS) {
                List<String> headings =
                        Splitter.on(separator).splitToList(text.get(index).replace("\"", ""));
                long found = columns.stream()
                        .filter(column -> !column.find(headings).isEmpty())
                        .count();
                if (found > best.columnsFound()) {
                    best = new Layout(index, separator, found);
                }
            }
        }
        return best;
    }

    private static List<Line> split(TextFile file, List<String> body, Layout layout) {
        if (layout.separator() == '\t') {
            List<Line> literal = IntStream.range(0, body.size())
                    .mapToObj(i -> new Line(
                            layout.headerIndex() + i + 1L, Splitter.on('\t').splitToList(body.get(i))))
                    .toList();
            if (quotesAreText(literal)) {
                return literal;
            }
        }
        return splitQuoted(file, body, layout);
    }

    /** Spreadsheets quote TSV fields; corpora such as KorSTS do not, and then have quotes that no quoting explains. */
    private static boolean quotesAreText(List<Line> lines) {
        int width = lines.get(0).fields().size();
        return lines.stream().allMatch(line -> line.blank() || line.fields().size() == width)
                && lines.stream()
                        .flatMap(line -> line.fields().stream())
                        .anyMatch(field ->
                                field.contains("\"") && !QUOTED.matcher(field).matches());
    }

    private static List<Line> splitQuoted(TextFile file, List<String> body, Layout layout) {
        List<Line> lines = new ArrayList<>();
        long next = layout.headerIndex() + 1L;
        try (CsvReader<CsvRecord> reader = CsvReader.builder()
                .fieldSeparator(layout.separator())
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .ofCsvRecord(String.join("\n", body) + "\n" + END)) {
            for (CsvRecord record : reader) {
                long number = layout.headerIndex() + record.getStartingLineNumber();
                lines.add(new Line(number, record.getFields()));
                next = number
                        + String.join("", record.getFields())
                                .chars()
                                .filter(c -> c == '\n')
                                .count()
                        + 1;
            }
        } catch (CsvParseException e) {
            throw file.error(
                    next, "a quoted field does not end at its closing quote. Write a quote inside quotes as \"\".");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Line last = lines.remove(lines.size() - 1);
        if (!last.fields().equals(List.of(END))) {
            throw file.error(last.number(), "a quote opens here and never closes.");
        }
        return lines;
    }
}
