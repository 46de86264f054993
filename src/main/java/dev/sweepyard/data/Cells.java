package dev.sweepyard.data;

import java.text.Normalizer;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * The cells of one record by canonical column name, and where it stands in its file.
 *
 * @param semicolons whether they separate the file's fields, as they do where the comma is the decimal mark
 */
public record Cells(Place place, Map<String, String> values, boolean semicolons) {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");

    private static final Pattern FULL_WIDTH = Pattern.compile("[\\uFF0B-\\uFF19]");
    private static final Pattern THOUSANDS = Pattern.compile("[+-]?[1-9]\\d{0,2},\\d{3}");

    public boolean hasColumn(String column) {
        return values.containsKey(column);
    }

    /** Empty when the column is absent or the cell blank. */
    public Optional<String> find(String column) {
        if (values.getOrDefault(column, "").indexOf('\0') >= 0) {
            throw error("'" + column + "' contains a NUL character. Remove it.");
        }
        return Optional.ofNullable(values.get(column)).map(TextFile::tidy).filter(value -> !value.isEmpty());
    }

    public String text(String column) {
        return find(column).orElseThrow(() -> empty(column));
    }

    public BadInputException empty(String column) {
        return error("'" + column + "' is empty. Fill it in or remove the row.");
    }

    public double number(String column) {
        // East Asian keyboards type digits and their marks in full width.
        String written = FULL_WIDTH
                .matcher(text(column))
                .replaceAll(wide -> Normalizer.normalize(wide.group(), Normalizer.Form.NFKC));
        if (!semicolons && THOUSANDS.matcher(written).matches()) {
            throw error("'" + column + "' is \"" + written
                    + "\", whose comma may mark decimals or thousands. Write a decimal point, or no mark.");
        }
        String plain = written.replace(',', '.');
        if (!NUMBER.matcher(plain).matches() || !Float.isFinite(Float.parseFloat(plain))) {
            throw error("'" + column + "' is \"" + StringUtils.abbreviate(written, 40)
                    + "\", which is not a number such as 3.5.");
        }
        return Double.parseDouble(plain);
    }

    public BadInputException error(String problem) {
        return place.error(problem);
    }
}
