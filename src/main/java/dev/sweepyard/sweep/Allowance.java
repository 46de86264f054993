package dev.sweepyard.sweep;

import dev.sweepyard.recipe.ValueType;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How much a sweep may take.
 *
 * @param timeBudget counted while any of its runs trains
 * @param parallelism the most runs at once
 */
public record Allowance(@Nullable Integer runCap, @Nullable Duration timeBudget, int priority, int parallelism) {
    public static final int MAX_TRIALS = 100_000;
    static final ValueType<Integer> PRIORITY = ValueType.whole(-100, 100);
    static final Pattern DURATION =
            Pattern.compile("^(?:(\\d{1,4})d)? ?(?:(\\d{1,6})h)? ?(?:(\\d{1,6})m)? ?(?:(\\d{1,9})s)?$");
    private static final long[] UNIT_SECONDS = {86_400, 3600, 60, 1};

    static Allowance parse(Field root, int pickedTrials) {
        return new Allowance(
                root.find("run_cap", ValueType.whole(Math.max(1, pickedTrials), MAX_TRIALS))
                        .orElse(null),
                root.find("time_budget").map(Allowance::duration).orElse(null),
                root.find("priority", PRIORITY).orElse(0),
                root.find("parallelism", ValueType.whole(1)).orElse(Integer.MAX_VALUE));
    }

    private static Duration duration(Field field) {
        Matcher parts = DURATION.matcher(field.json().asText());
        long seconds = !parts.matches()
                ? 0
                : IntStream.range(0, UNIT_SECONDS.length)
                        .mapToLong(unit ->
                                UNIT_SECONDS[unit] * Long.parseLong(Objects.toString(parts.group(unit + 1), "0")))
                        .sum();
        if (seconds == 0) {
            throw field.error("write a time with its units, such as 45m, 1h30m or 2d.");
        }
        return Duration.ofSeconds(seconds);
    }
}
