package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * One axis of a search space.
 *
 * @param accepts a draw that the parameter does not accept is drawn again
 * @param active whether the axis has any effect at a point, which gives a value for every axis
 */
public record Dimension(
        String name, Distribution distribution, Predicate<JsonNode> accepts, Predicate<Map<String, JsonNode>> active) {
    /** A point with a value for every axis, less the values that have no effect there. */
    public static Map<String, JsonNode> activePart(List<Dimension> space, Map<String, JsonNode> point) {
        Map<String, JsonNode> kept = new TreeMap<>(point);
        space.stream().filter(axis -> !axis.active().test(point)).forEach(axis -> kept.remove(axis.name()));
        return kept;
    }
}
