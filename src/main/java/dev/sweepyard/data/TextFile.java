package dev.sweepyard.data;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;

/** A user's file as text. The name is the one that messages show. */
public record TextFile(String name, String text) {
    public static final long MAX_BYTES = 200L << 20;

    public static TextFile read(Path path) {
        return read(path, path.toString(), MAX_BYTES);
    }

    public static TextFile read(Path path, String name, long maxBytes) {
        if (!Files.isRegularFile(path)) {
            throw new BadInputException(name
                    + (Files.isDirectory(path)
                            ? " is a folder. Name a file."
                            : ": there is no such file. Check the path."));
        }
        try {
            if (Files.size(path) > maxBytes) {
                throw new BadInputException(name + " is larger than the limit of " + (maxBytes >> 20) + " MB.");
            }
            return of(name, Files.readString(path));
        } catch (CharacterCodingException e) {
            throw new BadInputException(name + " is not UTF-8 text. Save it as UTF-8 (in Excel, \"CSV UTF-8\").", e);
        } catch (IOException e) {
            throw new BadInputException(name + " cannot be read: " + e, e);
        }
    }

    /** Drops a byte-order mark and unifies line ends, which editors choose and users do not. */
    public static TextFile of(String name, String text) {
        if (text.indexOf('\0') >= 0) {
            throw new BadInputException(name + " contains NUL bytes, so it is not UTF-8 text. Save it as UTF-8.");
        }
        String body = text.startsWith("\uFEFF") ? text.substring(1) : text;
        return new TextFile(name, body.replace("\r\n", "\n").replace('\r', '\n'));
    }

    public BadInputException error(long line, String problem) {
        return new BadInputException(name + ", line " + line + ": " + problem);
    }

    /** Composes Hangul that macOS wrote as single letters, which tokenizers would not know, and trims the ends. */
    public static String tidy(String value) {
        return Normalizer.normalize(value, Normalizer.Form.NFC).strip();
    }
}
