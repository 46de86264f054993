package dev.sweepyard.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Results go to standard output and all else to standard error, in UTF-8, with no control codes from users' text. */
final class Terminal {
    static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    static final PrintStream ERR = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\n]]");
    private static final Pattern WIDE = Pattern.compile(
            "[\\p{IsHangul}\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\uFF01-\\uFF60\\x{1F300}-\\x{1FAFF}]");

    private Terminal() {}

    static void print(String text) {
        OUT.println(CONTROL.matcher(text).replaceAll(" "));
    }

    static void note(String text) {
        ERR.println(CONTROL.matcher(text).replaceAll(" "));
    }

    /** The first line is the header. */
    static void table(List<List<String>> lines) {
        int[] widths = new int[lines.get(0).size()];
        lines.forEach(line -> Arrays.setAll(widths, column -> Math.max(widths[column], width(line.get(column)))));
        print(lines.stream()
                .map(line -> IntStream.range(0, widths.length)
                        .mapToObj(column -> line.get(column).replace('\n', ' ')
                                + " ".repeat(widths[column] - width(line.get(column))))
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .collect(Collectors.joining("\n")));
    }

    static String number(@Nullable Double value) {
        return value == null ? "-" : String.format(Locale.ROOT, "%.4f", value);
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length())
                + (int) WIDE.matcher(text).results().count();
    }
}
