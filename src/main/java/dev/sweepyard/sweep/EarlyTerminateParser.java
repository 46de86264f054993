package dev.sweepyard.sweep;

import dev.sweepyard.recipe.ValueType;
import dev.sweepyard.search.Hyperband;
import java.util.List;
import java.util.Optional;

/** Reads {@code early_terminate} by W&B's rules. */
final class EarlyTerminateParser {
    private static final double DEFAULT_ETA = 3;

    private EarlyTerminateParser() {}

    static Hyperband parse(Field section) {
        section.allowOnly(List.of("type", "min_iter", "max_iter", "s", "eta", "strict"));
        section.get("type").as(ValueType.oneOf(List.of("hyperband")));
        double eta = section.find("eta", ValueType.NUMBER).orElse(DEFAULT_ETA);
        if (eta <= 1) {
            throw section.get("eta").error("it must be above 1, as 1/eta of the runs go on at each rung.");
        }
        Optional<Integer> max = section.find("max_iter", ValueType.whole(1));
        Optional<Integer> min = section.find("min_iter", ValueType.whole(1));
        List<Integer> rungs;
        if (max.isPresent() && (min.isEmpty() || section.find("s").isPresent())) {
            rungs = Hyperband.rungsDownFrom(max.get(), section.get("s").as(ValueType.whole(1, 100)), eta);
        } else {
            rungs = Hyperband.rungsUpFrom(
                    min.orElseThrow(() -> section.error("give 'min_iter', or 'max_iter' with 's'. They count epochs.")),
                    eta);
        }
        if (rungs.isEmpty()) {
            throw section.error(
                    "max_iter divided by eta is below 1, which leaves no rung. Raise it, or write 'min_iter: 1'.");
        }
        return new Hyperband(rungs, eta, section.find("strict", ValueType.FLAG).orElse(true));
    }
}
