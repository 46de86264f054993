package dev.sweepyard.data;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Divides rows into parts that each get their share of every stratum. Rows with equal keys stay together. */
public final class Folds {
    private static final int CROSS_FIT_FOLDS = 5;

    private Folds() {}

    /** Each row's part. The shares sum to one. */
    public static int[] deal(List<?> keys, List<?> strata, double[] shares, long seed) {
        Map<Object, Long> sizes =
                strata.stream().collect(Collectors.groupingBy(stratum -> stratum, Collectors.counting()));
        ToIntFunction<List<Integer>> rarest =
                group -> Collections.min(group, Comparator.comparing(row -> sizes.get(strata.get(row))));
        List<List<Integer>> groups = Seeds.shuffled(Holdout.groups(keys), Seeds.random(seed, "folds"));
        // A group is placed for the sake of its rarest stratum, and common strata come last to even out the rest.
        groups.sort(Comparator.comparing(group -> sizes.get(strata.get(rarest.applyAsInt(group)))));
        Map<Object, int[]> dealt = new HashMap<>();
        Function<Integer, int[]> stratumOf =
                row -> dealt.computeIfAbsent(strata.get(row), stratum -> new int[shares.length]);
        int[] totals = new int[shares.length];
        int[] parts = new int[keys.size()];
        for (List<Integer> group : groups) {
            int[] own = stratumOf.apply(rarest.applyAsInt(group));
            int part = IntStream.range(0, shares.length)
                    .boxed()
                    .min(Comparator.<Integer>comparingDouble(p -> (own[p] + 0.5) / shares[p])
                            .thenComparingDouble(p -> (totals[p] + 0.5) / shares[p]))
                    .orElseThrow();
            for (int row : group) {
                parts[row] = part;
                stratumOf.apply(row)[part]++;
                totals[part]++;
            }
        }
        return parts;
    }

    /** Each validation row's fold, for scoring a fit on rows that it has not seen. */
    public static int[] forCrossFitting(int rows) {
        return Seeds.permutation(rows, Seeds.random(0, "cross-fit")).stream()
                .mapToInt(rank -> rank % CROSS_FIT_FOLDS)
                .toArray();
    }
}
