package dev.sweepyard.search;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import org.hipparchus.stat.StatUtils;

/**
 * Shifts groups of merits that were measured otherwise to the level of this sweep's finished trials. A group keeps its
 * shape, which is what it has to teach; left where it is, its distance from the rest would pass for a cliff.
 */
final class Levelling {
    /** The best stopped trial counts as this good among the finished ones. */
    private static final double STOPPED_PERCENTILE = 25;

    private Levelling() {}

    static List<Evidence> level(List<Evidence> trials) {
        double[] finished = merits(trials, Evidence::faithful).toArray();
        if (finished.length == 0) {
            return trials;
        }
        double best = StatUtils.max(finished);
        Map<Evidence.Origin, Double> shifts = new EnumMap<>(Evidence.Origin.class);
        for (Evidence.Origin origin : Evidence.Origin.values()) {
            double top = merits(trials, trial -> trial.origin() == origin && !trial.faithful())
                    .max()
                    .orElse(best);
            shifts.put(
                    origin,
                    switch (origin) {
                        // These were stopped. They would have gained from more training, but they lagged behind.
                        case INSIDE -> Math.max(0, StatUtils.percentile(finished, STOPPED_PERCENTILE) - top);
                        // These are never raised: a range is often narrowed because its ends were bad.
                        case OUTSIDE -> Math.min(0, best - top);
                        case OTHER_CONSTANTS -> best - top;
                    });
        }
        return trials.stream()
                .map(trial -> trial.faithful() ? trial : trial.shifted(requireNonNull(shifts.get(trial.origin()))))
                .toList();
    }

    private static DoubleStream merits(List<Evidence> trials, Predicate<Evidence> group) {
        return trials.stream().filter(Evidence::scored).filter(group).mapToDouble(Evidence::merit);
    }
}
