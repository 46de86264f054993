package dev.sweepyard.data;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sets a share of the rows aside. Rows with equal keys stay on one side, so that a repeat cannot leak across. */
public final class Holdout {
    private Holdout() {}

    /** The positions of the held-out rows, ascending. At least one group stays behind. */
    public static List<Integer> choose(List<?> keys, double share, long seed) {

        long wanted = Math.max(1, Math.round(share * keys.size()));
        List<Integer> held = new ArrayList<>();
        for (List<Integer> group : Seeds.shuffled(groups(keys), Seeds.random(seed, "holdout"))) {
            if (held.size() < wanted && held.size() + group.size() < keys.size()) {
                held.addAll(group);
            }
        }
        Collections.sort(held);
        return held;
    }

    /** The positions of each key's rows, in the order in which the keys first appear. */
    static Collection<List<Integer>> groups(List<?> keys) {
        Map<Object, List<Integer>> groups = IntStream.range(0, keys.size())
                .boxed()
                .collect(Collectors.groupingBy(keys::get, LinkedHashMap::new, Collectors.toList()));
        return groups.values();
    }

    public static <T> List<T> pick(List<T> items, List<Integer> positions) {
        return positions.stream().map(items::get).toList();
    }

    public static <T> List<T> without(List<T> items, List<Integer> positions) {
        Set<Integer> held = Set.copyOf(positions);
        return IntStream.range(0, items.size())
                .filter(i -> !held.contains(i))
                .mapToObj(items::get)
                .toList();
    }
}
