package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Random;

/** A dimension as the model sees it: each value has a coordinate, in [0, 1] if the values have an order. */
sealed interface Axis permits ListAxis, RangeAxis {
    /** The coordinate of a category that is not in the list. It differs from all that are. */
    double OTHER_CATEGORY = -1;

    static Axis of(Dimension dimension) {
        if (dimension.distribution() instanceof Distribution.Choice choice) {
            return ListAxis.ofChoice(choice, dimension.accepts());
        }
        RangeAxis range = new RangeAxis(dimension.distribution(), dimension.accepts());
        return range.asList().map(Axis.class::cast).orElse(range);
    }

    boolean ordered();

    JsonNode value(double coordinate);

    /** Where a value lies. One outside the axis lies beyond its ends, or is blank. */
    double coordinate(JsonNode value);

    boolean contains(JsonNode value);

    /** The closest coordinate that a value of the axis has. */
    double nearest(double coordinate);

    /** A coordinate drawn as a random search would draw its value. */
    double draw(Random random);

    /** Where a local search may go from a coordinate. The step is a share of the whole axis. */
    double[] moves(double coordinate, double step);

    /** The log of a value's probability over that of the likeliest; zero unless the user gave probabilities. */
    double logPreference(double coordinate);

    /** The coordinate of a parameter that is inactive or unknown. */
    default double blank() {
        return ordered() ? 0.5 : OTHER_CATEGORY;
    }
}
