package dev.sweepyard.data;

import java.util.Locale;

/** Shares as people read them. */
public final class Percent {
    private Percent() {}

    /** Only none is 0%. */
    public static String of(double share) {
        return share == 0 ? "0%" : share < 0.0005 ? "<0.1%" : String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
