package dev.sweepyard.data;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.io.CharSource;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text separated by commas, semicolons or tabs. The line that names the columns also tells the separator. */
final class DelimitedTable {
    private static final int HEADER_SEARCH_LINES = 20;
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t');
    private static final Splitter TABS = Splitter.on('\t');
    private static final CharMatcher LINE_END = CharMatcher.is('\n');
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"]++|\"\")*+\"");
    // A last line that no file can hold. If it does not come back as a record, an open quote has swallowed it.
    private static final String END = "\0";

    private record Layout(List<String> title, char separator, long columnsFound) {}

    private final DataFile file;
    private final List<Column> columns;
    private final Predicate<Cells> isData;
    private final Layout layout;
    private @Nullable Header header;
    private long records;
    /** For a TSV that had to be read as quoted, the other explanation of a fault. */
    private String ifUnquoted = "";

    DelimitedTable(DataFile file, List<Column> columns, Predicate<Cells> isData) {
        this.isData = isData;
        this.file = file;
        this.columns = columns;
        layout = file.read(text -> locateHeader(text, columns));
    }

    /** The number of records. */
    long read(Consumer<Cells> each) {
        boolean literal = layout.separator() == '\t' && file.read(text -> quotesAreText(belowTitle(text)));
        return file.read(text -> {
            if (literal) {
                splitLiteral(belowTitle(text), each);
            } else {
                splitQuoted(belowTitle(text), each);
            }
            return records;
        });
    }

    private static Layout locateHeader(BufferedReader text, List<Column> columns) throws IOException {
        Layout best = new Layout(List.of(), ',', 0);
        List<String> above = new ArrayList<>();
        for (String line = text.readLine();
                line != null && above.size() < HEADER_SEARCH_LINES;
                line = text.readLine()) {
            for (char separator : SEPARATORS) {
                List<String> headings = Splitter.on(separator).splitToList(line.replace("\"", ""));
                long found = columns.stream()
                        .filter(column -> !column.find(headings).isEmpty())
                        .count();
                if (found > best.columnsFound()) {
                    best = new Layout(List.copyOf(above), separator, found);
                }
            }
            above.add(line);
        }
        return best;
    }

    private BufferedReader belowTitle(BufferedReader text) throws IOException {
        for (int skipped = 0; skipped < layout.title().size(); skipped++) {
            text.readLine();
        }
        return text;
    }

    /** Spreadsheets quote TSV fields; corpora such as KorSTS do not, and then have quotes that no quoting explains. */
    private boolean quotesAreText(BufferedReader text) throws IOException {
        int width = 0;
        long number = layout.title().size();
        boolean strayQuote = false;
        for (String line = text.readLine(); line != null; line = text.readLine()) {
            List<String> fields = TABS.splitToList(line);
            number++;
            width = width == 0 ? fields.size() : width;
            if (!line.isBlank() && fields.size() != width) {
                ifUnquoted = " Or, if quotes are ordinary characters here, line %d has %d fields in place of %d."
                        .formatted(number, fields.size(), width);
                return false;
            }
            strayQuote = strayQuote
                    || fields.stream()
                            .anyMatch(field -> field.contains("\"")
                                    && !QUOTED.matcher(field).matches());
        }
        return strayQuote;
    }

    private void splitLiteral(BufferedReader text, Consumer<Cells> each) throws IOException {
        long number = layout.title().size();
        for (String line = text.readLine(); line != null; line = text.readLine()) {
            take(file.line(++number), TABS.splitToList(line), each);
        }
    }

    private void splitQuoted(Reader text, Consumer<Cells> each) throws IOException {
        CharSource body = new CharSource() {
            @Override
            public Reader openStream() {
                return text;
            }
        };
        long number = layout.title().size() + 1L;
        try (CsvReader<CsvRecord> reader = csv().ofCsvRecord(
                        CharSource.concat(body, CharSource.wrap("\n" + END)).openStream())) {
            for (CsvRecord record : reader) {
                List<String> fields = record.getFields();
                if (fields.equals(List.of(END))) {
                    return;
                }
                if (fields.get(fields.size() - 1).endsWith(END)) {
                    throw file.line(number).error("a quote opens here and never closes." + ifUnquoted);
                }
                take(file.line(number), fields, each);
                number += 1 + fields.stream().mapToLong(LINE_END::countIn).sum();
            }
        } catch (CsvParseException e) {
            throw e.getCause() instanceof BadInputException invalidBytes
                    ? invalidBytes
                    : file.line(number)
                            .error(
                                    "a quoted field does not end at its closing quote. Write a quote inside quotes as \"\"."
                                            + ifUnquoted);
        }
    }

    private void take(Place place, List<String> fields, Consumer<Cells> each) {
        if (fields.stream().allMatch(String::isBlank)) {
            return;
        }
        if (header == null) {
            header = Header.match(place, fields, columns);
            checkTitle(header);
            return;
        }
        if (fields.size() != header.width()) {
            throw place.error("the header has %d fields but this row has %d. %s"
                    .formatted(header.width(), fields.size(), remedy(fields, header.width())));
        }
        records++;
        each.accept(cells(place, header, fields));
    }

    private static String remedy(List<String> fields, int width) {
        if (fields.size() < width) {
            return "Complete the row, or remove it if it is no data.";
        }
        return fields.stream().anyMatch(field -> field.startsWith(" \""))
                ? "Remove the space between a separator and an opening quote."
                : "Put quotes around text that contains the separator.";
    }

    /** Sorting a sheet can move its header down among the rows. */
    private void checkTitle(Header found) {
        for (int index = 0; index < layout.title().size(); index++) {
            String line = layout.title().get(index);
            List<String> fields = line.isBlank()
                    ? List.of()
                    : csv().allowExtraCharsAfterClosingQuote(true)
                            .ofSingleCsvRecord(line)
                            .getFields();
            Place place = file.line(index + 1L);
            if (fields.size() == found.width() && isData.test(cells(place, found, fields))) {
                throw place.error(
                        "this looks like a row, but it is above the header on line %d. Move the header to the top."
                                .formatted(layout.title().size() + 1));
            }
        }
    }

    private Cells cells(Place place, Header found, List<String> fields) {
        return new Cells(place, found.pick(fields), layout.separator() == ';');
    }

    private CsvReader.CsvReaderBuilder csv() {
        return CsvReader.builder()
                .fieldSeparator(layout.separator())
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true);
    }
}
