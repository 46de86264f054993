package dev.sweepyard.search;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns points into locations and back. A location has a coordinate for each axis that is not constant, whether or not
 * the axis is active there. Its features, which the model sees, are blank for inactive axes, so that points which train
 * alike coincide.
 */
final class Encoding {
    private final List<Dimension> space;
    private final Map<String, Axis> byName = new HashMap<>();
    private final Map<String, JsonNode> constants = new HashMap<>();
    private final List<Dimension> varying = new ArrayList<>();
    private final List<Axis> axes = new ArrayList<>();

    Encoding(List<Dimension> space) {
        this.space = space;
        for (Dimension dimension : space) {
            Axis axis = Axis.of(dimension);
            byName.put(dimension.name(), axis);
            if (axis instanceof ListAxis list && list.coordinates().length == 1) {
                constants.put(dimension.name(), axis.value(0));
            } else {
                varying.add(dimension);
                axes.add(axis);
            }
        }
    }

    List<Axis> axes() {
        return axes;
    }

    double[] draw(Random random) {
        return axes.stream().mapToDouble(axis -> axis.draw(random)).toArray();
    }

    /** The point at a location, without its inactive parameters. */
    Map<String, JsonNode> point(double[] location) {
        return Dimension.activePart(space, wholePoint(location));
    }

    /** The features of a location, or empty if a parameter does not accept its value there. */
    Optional<double[]> featuresAt(double[] location) {
        Map<String, JsonNode> point = wholePoint(location);
        double[] features = location.clone();
        for (int i = 0; i < features.length; i++) {
            Dimension dimension = varying.get(i);
            if (!dimension.active().test(point)) {
                features[i] = axes.get(i).blank();
            } else if (!dimension.accepts().test(point.get(dimension.name()))) {
                return Optional.empty();
            }
        }
        return Optional.of(features);
    }

    /** The features of a point that has no inactive parameters. One that it lacks is blank. */
    double[] features(Map<String, JsonNode> point) {
        return IntStream.range(0, axes.size())
                .mapToDouble(i -> axes.get(i).coordinate(valueIn(point, varying.get(i))))
                .toArray();
    }

    /** Takes any observation, also one of another space. Parameters that this space lacks are ignored. */
    Evidence encode(Observation observation) {
        // Conditions are written for this space, so they are shown only values that it holds.
        Map<String, JsonNode> nearest = new HashMap<>();
        List<Dimension> strays = new ArrayList<>();
        for (Dimension dimension : space) {
            Axis axis = requireNonNull(byName.get(dimension.name()));
            JsonNode value = valueIn(observation.point(), dimension);
            boolean held = axis.contains(value);
            nearest.put(dimension.name(), held ? value : axis.value(axis.nearest(axis.coordinate(value))));
            if (!held && !(value.isMissingNode() && constants.containsKey(dimension.name()))) {
                strays.add(dimension);
            }
        }
        strays.removeIf(stray -> !stray.active().test(nearest));
        Evidence.Origin origin = strays.stream().anyMatch(stray -> constants.containsKey(stray.name()))
                ? Evidence.Origin.OTHER_CONSTANTS
                : strays.isEmpty() ? Evidence.Origin.INSIDE : Evidence.Origin.OUTSIDE;
        Map<String, JsonNode> active = new HashMap<>(observation.point());
        active.keySet().retainAll(Dimension.activePart(space, nearest).keySet());
        return new Evidence(features(active), origin, observation.outcome(), observation.merit());
    }

    /** The location in the space that is closest to these features. A blank category is drawn. */
    double[] locationNear(double[] features, Random random) {
        double[] location = new double[features.length];
        for (int i = 0; i < location.length; i++) {
            Axis axis = axes.get(i);
            location[i] = features[i] == Axis.OTHER_CATEGORY ? axis.draw(random) : axis.nearest(features[i]);
        }
        return location;
    }

    /** Every location, if the axes are all lists and make no more than this many. */
    Optional<Stream<double[]>> grid(int limit) {
        List<List<Double>> lists = axes.stream()
                .filter(ListAxis.class::isInstance)
                .map(axis -> Doubles.asList(((ListAxis) axis).coordinates()))
                .toList();
        double size = lists.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
        return lists.size() < axes.size() || size > limit
                ? Optional.empty()
                : Optional.of(Lists.cartesianProduct(lists).stream().map(Doubles::toArray));
    }

    private static JsonNode valueIn(Map<String, JsonNode> point, Dimension dimension) {
        return Objects.requireNonNullElse(point.get(dimension.name()), MissingNode.getInstance());
    }

    private Map<String, JsonNode> wholePoint(double[] location) {
        Map<String, JsonNode> point = new HashMap<>(constants);
        for (int i = 0; i < location.length; i++) {
            point.put(varying.get(i).name(), axes.get(i).value(location[i]));
        }
        return point;
    }
}
