package dev.sweepyard.recipe;

import com.google.common.collect.ImmutableMap;
import java.util.Locale;

/**
 * An entity in a sentence. Offsets count code points, and the end is exclusive.
 *
 * @param type empty if the data has no types
 */
public record Mention(int start, int end, String type) {
    private static final ImmutableMap<String, String> TYPE_NAMES = ImmutableMap.of(
            "PER", "person", "ORG", "organization", "LOC", "location", "DAT", "date", "NOH", "number", "POH", "noun");

    /** The type in words that a pretrained model knows. */
    public String typeName() {
        return TYPE_NAMES.getOrDefault(
                type.toUpperCase(Locale.ROOT), type.replace('_', ' ').toLowerCase(Locale.ROOT));
    }

    /** Whether a label's prefix, such as the {@code per} of {@code per:title}, names this type. */
    boolean isOfKind(String prefix) {
        return new Mention(start, end, prefix).typeName().equals(typeName());
    }
}
