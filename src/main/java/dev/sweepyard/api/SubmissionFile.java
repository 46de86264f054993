package dev.sweepyard.api;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;

/** A submission as CSV. Its ids are exactly the user's, since a scorer joins on them. */
final class SubmissionFile {
    static final String MEDIA_TYPE = "text/csv; charset=utf-8";

    private SubmissionFile() {}

    static String write(List<List<String>> lines) throws IOException {
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
            lines.forEach(csv::writeRecord);
        }
        return text.toString();
    }
}
