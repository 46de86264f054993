package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Every combination, with the last axis changing fastest. */
public final class GridSearch implements Search {
    private final List<Dimension> space;
    private final List<List<JsonNode>> values;

    public GridSearch(List<Dimension> space) {
        this.space = space;
        this.values = space.stream()
                .map(axis -> axis.distribution().gridValues().orElseThrow())
                .toList();
    }

    @Override
    public Optional<Map<String, JsonNode>> propose(long index, History history) {
        Map<String, JsonNode> point = new TreeMap<>();
        long rest = index;
        for (int axis = space.size() - 1; axis >= 0; axis--) {
            point.put(space.get(axis).name(), values.get(axis).get((int)
                    (rest % values.get(axis).size())));
            rest /= values.get(axis).size();
        }
        return rest == 0 ? Optional.of(Dimension.activePart(space, point)) : Optional.empty();
    }

    @Override
    public double size() {
        return values.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
    }

    @Override
    public long repeatLimit() {
        return Long.MAX_VALUE;
    }
}
