package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.Seeds;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Independent draws for each parameter. */
public record RandomSearch(List<Dimension> space, long seed) implements Search {
    private static final int REDRAWS = 1000;

    @Override
    public Optional<Map<String, JsonNode>> propose(long index, History history) {
        Map<String, JsonNode> point = new TreeMap<>();
        for (Dimension axis : space) {
            Distribution distribution = axis.distribution();
            JsonNode value = Seeds.random(seed, axis.name(), index)
                    .doubles(REDRAWS)
                    .mapToObj(distribution::quantile)
                    .filter(axis.accepts())
                    .findFirst()
                    .orElseGet(() -> distribution.quantile(0.5));
            point.put(axis.name(), value);
        }
        return Optional.of(Dimension.activePart(space, point));
    }

    @Override
    public double size() {
        return space.stream().mapToDouble(axis -> axis.distribution().count()).reduce(1, (a, b) -> a * b);
    }

    /** Twenty times the size leaves the last of equally likely points unfound with a chance of e^-20. */
    @Override
    public long repeatLimit() {
        return (long) Math.min(20_000, Math.max(1000, 20 * size()));
    }
}
