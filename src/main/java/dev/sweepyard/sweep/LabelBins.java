package dev.sweepyard.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import dev.sweepyard.data.Row;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The bars of a label histogram, which all splits share: categories, a few numbers, or ranges of a round width. */
record LabelBins(List<String> names, Function<Row, String> binOf) {
    private static final int MOST_RANGES = 10;

    /** Every row has a label. */
    static LabelBins over(List<Row> rows) {
        if (rows.isEmpty() || rows.get(0).category() != null) {
            return categories(rows);
        }
        List<BigDecimal> values =
                rows.stream().map(LabelBins::number).distinct().sorted().toList();
        return values.size() <= MOST_RANGES + 1
                ? new LabelBins(values.stream().map(LabelBins::plain).toList(), row -> plain(number(row)))
                : ranges(values.get(0), values.get(values.size() - 1));
    }

    Map<String, Integer> count(List<Row> rows) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        names.forEach(name -> counts.put(name, 0));
        rows.forEach(row -> counts.merge(binOf.apply(row), 1, Integer::sum));
        return counts;
    }

    /** The commonest first. */
    private static LabelBins categories(List<Row> rows) {
        Function<Row, String> category = row -> requireNonNull(row.category());
        Multiset<String> counts =
                TreeMultiset.create(rows.stream().map(category).toList());
        return new LabelBins(
                Multisets.copyHighestCountFirst(counts).elementSet().asList(), category);
    }

    /** A range holds its lower end, and the last its upper end too. */
    private static LabelBins ranges(BigDecimal least, BigDecimal most) {
        BigDecimal even = most.subtract(least).divide(BigDecimal.valueOf(MOST_RANGES), MathContext.DECIMAL64);
        BigDecimal width = IntStream.of(1, 2, 5, 10)
                .mapToObj(digit -> BigDecimal.valueOf(digit).scaleByPowerOfTen(even.precision() - even.scale() - 1))
                .filter(round -> round.compareTo(even) >= 0)
                .findFirst()
                .orElseThrow();
        TreeMap<BigDecimal, String> byStart = new TreeMap<>();
        for (BigDecimal start = least.divide(width, 0, RoundingMode.FLOOR).multiply(width);
                start.compareTo(most) < 0;
                start = start.add(width)) {
            byStart.put(start, plain(start) + " to " + plain(start.add(width)));
        }
        return new LabelBins(
                List.copyOf(byStart.values()),
                row -> requireNonNull(byStart.floorEntry(number(row))).getValue());
    }

    private static BigDecimal number(Row row) {
        return BigDecimal.valueOf(row.gold());
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
