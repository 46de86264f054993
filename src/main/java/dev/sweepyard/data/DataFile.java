package dev.sweepyard.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A user's data file, which can be read from its start any number of times. The name is the one that messages show. */
public record DataFile(ByteSource bytes, String name, Dialect dialect) {
    /** The limit for rows that are all held in memory. */
    public static final long MAX_BYTES = 200L << 20;

    /** One pass over the text. */
    public interface Pass<T> {
        T over(BufferedReader text) throws IOException;
    }

    public static DataFile at(Path path) {
        return at(path, path.toString(), Dialect.USUAL);
    }

    public static DataFile at(Path path, String name, Dialect dialect) {
        if (!Files.isRegularFile(path)) {
            throw new BadInputException(name
                    + (Files.isDirectory(path)
                            ? " is a folder. Name a file."
                            : ": there is no such file. Check the path."));
        }
        return new DataFile(MoreFiles.asByteSource(path), name, dialect);
    }

    public static DataFile of(String name, String text) {
        return new DataFile(ByteSource.wrap(text.getBytes(UTF_8)), name, Dialect.USUAL);
    }

    /** This file, unless it is larger. */
    public DataFile within(long maxBytes) {
        if (bytes.sizeIfKnown().or(0L) > maxBytes) {
            throw new BadInputException(name + " is larger than the limit of " + (maxBytes >> 20) + " MB.");
        }
        return this;
    }

    public <T> T read(Pass<T> pass) {
        return read(
                dialect.encoding().equals(UTF_8)
                        ? "Save it as UTF-8 (in Excel, \"CSV UTF-8\"), or set its encoding (on the command line, --encoding): cp949 for Korean Windows, utf-16 for Excel's \"Unicode Text\". A workbook must be saved as CSV."
                        : "Set the encoding that it was saved in.",
                pass);
    }

    <T> T read(String remedy, Pass<T> pass) {
        try (BufferedReader text = new BufferedReader(new CleanText(
                bytes.openStream(),
                dialect.encoding(),
                line -> line(line).error("this is not " + dialect.encodingName() + " text. " + remedy)))) {
            return pass.over(text);
        } catch (IOException e) {
            throw new BadInputException(name + " cannot be read: " + e, e);
        }
    }

    public Place line(long number) {
        return Place.line(name, number);
    }
}
