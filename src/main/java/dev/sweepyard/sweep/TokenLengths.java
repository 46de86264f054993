package dev.sweepyard.sweep;

import dev.sweepyard.data.Percent;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * How long some rows' inputs are before they are cut, markers and special tokens included.
 *
 * @param p99 the least length that holds 99% of the rows
 * @param cut the rows that are longer than {@code maxLength}
 */
public record TokenLengths(int rows, int median, int p99, int longest, int maxLength, int cut, double cutShare) {
    /** There is at least one length. */
    public static TokenLengths of(int[] lengths, int maxLength) {
        int[] sorted = Arrays.stream(lengths).sorted().toArray();
        IntUnaryOperator percentile = percent -> sorted[(int) ((percent * (long) sorted.length - 1) / 100)];
        int cut =
                (int) Arrays.stream(sorted).filter(length -> length > maxLength).count();
        return new TokenLengths(
                sorted.length,
                percentile.applyAsInt(50),
                percentile.applyAsInt(99),
                percentile.applyAsInt(100),
                maxLength,
                cut,
                (double) cut / sorted.length);
    }

    public boolean sampled() {
        return rows == TokenCounter.MOST_ROWS;
    }

    /** For a run's log. */
    public String describe() {
        return "tokens a row: median %d, 99%% within %d, longest %d; max_length %d cuts %d of %d %s (%s)"
                .formatted(
                        median,
                        p99,
                        longest,
                        maxLength,
                        cut,
                        rows,
                        sampled() ? "sampled rows" : "rows",
                        Percent.of(cutShare));
    }
}
