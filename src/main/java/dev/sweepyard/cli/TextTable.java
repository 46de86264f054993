package dev.sweepyard.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/**
 * Lays a table out by the cells that its characters take on a terminal. Nothing is cut: long cells wrap, and columns
 * that still do not fit continue below, beside the first column again.
 */
final class TextTable {
    private static final String GAP = "  ";
    /** Room for any number, and for a few words. */
    private static final int NARROWEST_WRAP = 24;

    private final List<List<String>> rows;
    private final int[] widths;

    /** The first row is the header. */
    TextTable(List<List<String>> cells) {
        rows = cells.stream()
                .map(row -> row.stream().map(Terminal::oneLine).toList())
                .toList();
        widths = new int[rows.get(0).size()];
        rows.forEach(row -> Arrays.setAll(widths, column -> Math.max(widths[column], width(row.get(column)))));
    }

    String render(int limit) {
        List<String> blocks = new ArrayList<>();
        List<Integer> block = new ArrayList<>();
        for (int column = 0; column < widths.length; column++) {
            block.add(column);
            if (block.size() > 2 && span(block, NARROWEST_WRAP) > limit) {
                blocks.add(render(block.subList(0, block.size() - 1), limit));
                block = new ArrayList<>(List.of(0, column));
            }
        }
        blocks.add(render(block, limit));
        return String.join("\n\n", blocks);
    }

    private String render(List<Integer> columns, int limit) {
        int widest = widestCell(columns, limit);
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            List<List<String>> cells = columns.stream()
                    .map(column -> wrap(row.get(column), widest))
                    .toList();
            int height = cells.stream().mapToInt(List::size).max().orElse(0);
            IntStream.range(0, height)
                    .mapToObj(line -> IntStream.range(0, cells.size())
                            .mapToObj(cell -> pad(
                                    line < cells.get(cell).size()
                                            ? cells.get(cell).get(line)
                                            : "",
                                    Math.min(widest, widths[columns.get(cell)])))
                            .collect(Collectors.joining(GAP))
                            .stripTrailing())
                    .forEach(lines::add);
        }
        return String.join("\n", lines);
    }

    private int widestCell(List<Integer> columns, int limit) {
        int widest = limit;
        while (widest > 2 && span(columns, widest) > limit) {
            widest--;
        }
        return widest;
    }

    private int span(List<Integer> columns, int widestCell) {
        return columns.stream()
                        .mapToInt(column -> Math.min(widths[column], widestCell) + GAP.length())
                        .sum()
                - GAP.length();
    }

    /** Breaks at a space if the line has one. */
    private static List<String> wrap(String text, int limit) {
        List<String> lines = new ArrayList<>();
        int start = 0;
        int used = 0;
        for (int at = 0; at < text.length(); ) {
            int character = text.codePointAt(at);
            used += WCWidth.wcwidth(character);
            if (used > limit && at > start) {
                int space = text.substring(start, at + 1).lastIndexOf(' ');
                lines.add(text.substring(start, space > 0 ? start + space : at));
                start = space > 0 ? start + space + 1 : at;
                at = start;
                used = 0;
            } else {
                at += Character.charCount(character);
            }
        }
        lines.add(text.substring(start));
        return lines;
    }

    private static String pad(String text, int width) {
        return text + " ".repeat(Math.max(0, width - width(text)));
    }

    private static int width(String text) {
        return text.codePoints().map(WCWidth::wcwidth).sum();
    }
}
