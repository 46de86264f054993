package dev.sweepyard.data;

import com.google.common.io.CharStreams;
import java.nio.file.Path;
import java.text.Normalizer;

/** A small UTF-8 file, such as a sweep file, as text. The name is the one that messages show. */
public record TextFile(String name, String text) {
    public static TextFile read(Path path) {
        return read(path, path.toString(), DataFile.MAX_BYTES);
    }

    public static TextFile read(Path path, String name, long maxBytes) {
        return whole(DataFile.at(path, name, Dialect.USUAL).within(maxBytes));
    }

    public static TextFile of(String name, String text) {
        return whole(DataFile.of(name, text));
    }

    public static TextFile whole(DataFile file) {
        return new TextFile(file.name(), file.read("Save it as UTF-8.", CharStreams::toString));
    }

    public BadInputException error(long line, String problem) {
        return Place.line(name, line).error(problem);
    }

    /** Composes Hangul that macOS wrote as single letters, which tokenizers would not know, and trims the ends. */
    public static String tidy(String value) {
        return Normalizer.normalize(value, Normalizer.Form.NFC).strip();
    }
}
