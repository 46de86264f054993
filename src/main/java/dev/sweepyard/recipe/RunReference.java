package dev.sweepyard.recipe;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How users name a run, {@code run:12}, or its TAPT stage, {@code run:12/tapt}. */
public record RunReference(long run, boolean tapt) {
    private static final Pattern FORM = Pattern.compile("run:(\\d{1,18})(/tapt)?");

    public static Optional<RunReference> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(new RunReference(Long.parseLong(parts.group(1)), parts.group(2) != null))
                : Optional.empty();
    }

    public String text() {
        return "run:" + run + (tapt ? "/tapt" : "");
    }
}
