package dev.sweepyard.data;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** Writes CSV in which a formula stays text: it gets the leading apostrophe by which spreadsheets mark text. */
public enum CsvText {
    /** Of the cells that begin as a formula does, only numbers are left as they are. */
    FOR_SPREADSHEETS("[-+](\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?"),
    /** A scorer joins on ids and labels, so those like {@code -x7} or {@code @kim}, which can call nothing, stay too. */
    FOR_SCORERS("[-+@][\\p{L}\\p{N}_.:+-]*");

    // Spreadsheets may skip spaces, and East Asian ones also take the full-width signs.
    private static final Pattern FORMULA_START = Pattern.compile("(?U)\\s*+[-+=@－＋＝＠]");

    private final Pattern harmless;

    CsvText(String harmless) {
        this.harmless = Pattern.compile(harmless);
    }

    public String write(List<List<String>> lines) {
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
            lines.forEach(
                    line -> csv.writeRecord(line.stream().map(this::asText).toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private String asText(String cell) {
        return FORMULA_START.matcher(cell).lookingAt()
                        && !harmless.matcher(cell).matches()
                ? "'" + cell
                : cell;
    }
}
