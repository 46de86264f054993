package dev.sweepyard.ui;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.qute.TemplateExtension;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How templates write values. Times are Unix seconds. */
@TemplateExtension(namespace = "show")
final class Formats {
    static final String NOTHING = "–";

    private Formats() {}

    static String score(@Nullable Double value) {
        return written("%.4f", value);
    }

    static String change(@Nullable Double value) {
        return written("%+.4f", value);
    }

    static String difference(@Nullable Double from, @Nullable Double to) {
        return change(from == null || to == null ? null : to - from);
    }

    static String percent(@Nullable Double share) {
        return share == null ? NOTHING : String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    static String whole(@Nullable Double value) {
        return written("%,.0f", value);
    }

    static String gigabytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f GB", bytes / (double) (1L << 30));
    }

    /** Until now, if it has not ended. */
    static String span(@Nullable Double started, @Nullable Double ended) {
        if (started == null) {
            return NOTHING;
        }
        Duration length = Duration.ofSeconds(
                Math.max(0, Math.round((ended == null ? Instant.now().getEpochSecond() : ended) - started)));
        if (length.toDays() > 0) {
            return length.toDays() + " d " + length.toHoursPart() + " h";
        } else if (length.toHours() > 0) {
            return length.toHours() + " h " + length.toMinutesPart() + " min";
        }
        return (length.toMinutes() > 0 ? length.toMinutes() + " min " : "") + length.toSecondsPart() + " s";
    }

    static String ago(double time) {
        Duration age = Duration.between(Instant.ofEpochSecond((long) time), Instant.now());
        if (age.toDays() > 1) {
            return age.toDays() + " days ago";
        } else if (age.toHours() > 0) {
            return age.toHours() + " h ago";
        }
        return age.toMinutes() > 0 ? age.toMinutes() + " min ago" : "just now";
    }

    /** A parameter's value in full, as a sweep file would have it. */
    static String setting(@Nullable JsonNode value) {
        if (value == null || value.isNull()) {
            return NOTHING;
        } else if (value.isArray()) {
            return value.valueStream().map(Formats::setting).collect(Collectors.joining(", ", "[", "]"));
        } else if (value.isObject()) {
            return value.propertyStream()
                    .map(entry -> entry.getKey() + ": " + setting(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return value.isNumber() ? value.asText().replace('E', 'e') : value.asText();
    }

    private static String written(String format, @Nullable Double value) {
        return value == null ? NOTHING : String.format(Locale.ROOT, format, value);
    }
}
