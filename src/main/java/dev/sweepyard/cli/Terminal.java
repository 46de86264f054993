package dev.sweepyard.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Results go to standard output and all else to standard error, in UTF-8, with no control codes from users' text. */
final class Terminal {
    static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    static final PrintStream ERR = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

    // The launcher sets these two: Java knows no terminal's width, and from JDK 22 on has a console for pipes too.
    /** Whether standard error is a terminal that can redraw a line. */
    static final boolean REDRAWS = Boolean.getBoolean("sweepyard.terminal");
    /** The width of standard output, or null if that is no terminal. One that does not know its width says 0. */
    private static final @Nullable Integer COLUMNS = Integer.getInteger("sweepyard.columns");

    // The ranges are the marks that turn the rest of a line right to left.
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\n]]");

    // With wrapping off, a line too long for the terminal is cut and can still be redrawn.
    private static final String UNWRAPPED = "\033[?7l%s\033[?7h";
    private static final String LINE_UP = "\033[A";
    private static final String ERASE_BELOW = "\r\033[J";

    private static int liveLines;
    private static boolean ending;

    private Terminal() {}

    static void print(String text) {
        OUT.println(harmless(text));
    }

    static synchronized void note(String text) {
        ERR.println(eraseLive() + harmless(text));
    }

    /** Shows lines in place of those shown before, until the next call or note. It needs {@link #REDRAWS}. */
    static synchronized void live(List<String> lines) {
        if (!ending) {
            ERR.print(eraseLive()
                    + lines.stream()
                            .map(line -> UNWRAPPED.formatted(oneLine(line)))
                            .collect(Collectors.joining("\n")));
            liveLines = lines.size();
        }
    }

    /** A note from a shutdown hook. It covers the ^C that a terminal echoes, and nothing is drawn over it. */
    static synchronized void farewell(String text) {
        ending = true;
        liveLines = REDRAWS ? Math.max(1, liveLines) : 0;
        note(text);
    }

    /** Control codes are escaped and not dropped, so that a parser gets the very text. */
    static void json(JsonNode value) {
        OUT.println(CONTROL.matcher(value.toPrettyString())
                .replaceAll(code -> "\\\\u%04x".formatted((int) code.group().charAt(0))));
    }

    /** A file's content: exact, unless a terminal would get it. */
    static void data(String content) {
        OUT.print(COLUMNS == null ? content : harmless(content));
    }

    /** The first line is the header. */
    static void table(List<List<String>> lines) {
        print(new TextTable(lines).render(columns()));
    }

    /** How long a line of standard output may be. A pipe has no limit. */
    static int columns() {
        return COLUMNS == null || COLUMNS <= 0 ? Integer.MAX_VALUE : COLUMNS;
    }

    static String number(@Nullable Double value) {
        return value == null ? "-" : String.format(Locale.ROOT, "%.4f", value);
    }

    static String oneLine(String text) {
        return harmless(text).replace('\n', ' ');
    }

    private static String eraseLive() {
        String codes = liveLines == 0 ? "" : LINE_UP.repeat(liveLines - 1) + ERASE_BELOW;
        liveLines = 0;
        return codes;
    }

    private static String harmless(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }
}
