package dev.sweepyard.data;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The likely fix for a name that is not known. */
public final class Spelling {
    private Spelling() {}

    /** A sentence that offers the nearest known name, or all of them when none is near. */
    public static String suggest(String written, Collection<String> known) {
        return nearest(written, known)
                .map(name -> "Did you mean '" + name + "'?")
                .orElseGet(() -> "Use one of: " + String.join(", ", known) + ".");
    }

    public static Optional<String> nearest(String written, Collection<String> known) {
        String folded = written.toLowerCase(Locale.ROOT);
        LevenshteinDistance within = new LevenshteinDistance(Math.max(2, folded.length() / 3));
        ToIntFunction<String> distance = name -> within.apply(folded, name);
        return known.stream().filter(name -> distance.applyAsInt(name) >= 0).min(Comparator.comparingInt(distance));
    }
}
