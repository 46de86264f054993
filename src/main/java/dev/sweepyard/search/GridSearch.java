package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Every combination, in W&B's order: axes sorted by name, the last changing fastest. */
public final class GridSearch implements Search {
    private final TreeMap<String, List<JsonNode>> axes = new TreeMap<>();

    private final List<Dimension> space;

    public GridSearch(List<Dimension> space) {
        this.space = space;
        space.forEach(
                axis -> axes.put(axis.name(), axis.distribution().gridValues().orElseThrow()));
    }

    @Override
    public Optional<Map<String, JsonNode>> propose(long index, History history) {
        Map<String, JsonNode> point = new TreeMap<>();
        long rest = index;
        for (var axis : axes.descendingMap().entrySet()) {
            List<JsonNode> values = axis.getValue();
            point.put(axis.getKey(), values.get((int) (rest % values.size())));
            rest /= values.size();
        }
        return rest == 0 ? Optional.of(Dimension.activePart(space, point)) : Optional.empty();
    }

    @Override
    public double size() {
        return axes.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
    }

    @Override
    public long repeatLimit() {
        return Long.MAX_VALUE;
    }
}
