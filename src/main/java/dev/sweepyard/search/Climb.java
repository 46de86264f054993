package dev.sweepyard.search;

import com.google.common.primitives.Doubles;
import dev.sweepyard.data.Seeds;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/** Looks for the locations of most worth: among random ones, and uphill from the best of those and from given starts. */
final class Climb {
    private record Visit(double[] location, double worth) {}

    private static final int DRAWS = 300;
    private static final int BEST_DRAWS = 3;
    private static final double FIRST_STEP = 0.2;
    private static final double LAST_STEP = 0.005;
    /** For each start, which bounds the time in a space of many axes. */
    private static final int MOST_MOVES = 200;

    private static final Comparator<Visit> BEST_FIRST =
            Comparator.comparingDouble(Visit::worth).reversed();

    private final Encoding encoding;
    private final ToDoubleFunction<double[]> worth;
    /** By features, since locations that differ only in inactive axes are one point. */
    private final Map<List<Double>, Visit> visits = new LinkedHashMap<>();

    /** The worth is a function of features. */
    Climb(Encoding encoding, ToDoubleFunction<double[]> worth) {
        this.encoding = encoding;
        this.worth = worth;
    }

    /** Every location visited, best first. */
    List<double[]> explore(List<double[]> starts, Random random) {
        scatter(DRAWS, random).stream().limit(BEST_DRAWS).forEach(location -> ascend(location, random));
        starts.forEach(location -> ascend(location, random));
        return ranking();
    }

    /** Visits random locations only, and returns them best first. */
    List<double[]> scatter(int count, Random random) {
        for (int i = 0; i < count; i++) {
            visit(encoding.draw(random));
        }
        return ranking();
    }

    private List<double[]> ranking() {
        return visits.values().stream().sorted(BEST_FIRST).map(Visit::location).toList();
    }

    /** Moves along one axis at a time, and halves the step when no move gains. */
    private void ascend(double[] start, Random random) {
        double[] here = start;
        double height = visit(here);
        double step = FIRST_STEP;
        int moves = 0;
        while (step >= LAST_STEP && moves < MOST_MOVES) {
            double before = height;
            for (int axis : Seeds.permutation(here.length, random)) {
                for (double coordinate : encoding.axes().get(axis).moves(here[axis], step)) {
                    double[] there = here.clone();
                    there[axis] = coordinate;
                    double found = visit(there);
                    moves++;
                    if (found > height) {
                        here = there;
                        height = found;
                    }
                }
            }
            step /= height > before ? 1 : 2;
        }
    }

    private double visit(double[] location) {
        return encoding.featuresAt(location)
                .map(features -> visits.computeIfAbsent(
                                Doubles.asList(features), key -> new Visit(location, worth.applyAsDouble(features)))
                        .worth())
                .orElse(Double.NEGATIVE_INFINITY);
    }
}
