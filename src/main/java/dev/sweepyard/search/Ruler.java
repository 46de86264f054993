package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;

/** Turns numbers into coordinates, along straight lines between marks. Both arrays ascend. */
record Ruler(double[] numbers, double[] coordinates) {
    /** A number further outside the marks than this says no more about the space than one that is this far. */
    private static final double OVERHANG = 0.5;

    static boolean measures(JsonNode value) {
        return value.isNumber() && Double.isFinite(value.asDouble());
    }

    double coordinate(double number) {
        int found = Arrays.binarySearch(numbers, number);
        if (found >= 0) {
            return coordinates[found];
        }
        if (numbers.length == 1) {
            return coordinates[0];
        }
        int upper = Math.max(1, Math.min(numbers.length - 1, -found - 1));
        double share = (number - numbers[upper - 1]) / (numbers[upper] - numbers[upper - 1]);
        double coordinate = coordinates[upper - 1] + share * (coordinates[upper] - coordinates[upper - 1]);
        return Math.max(-OVERHANG, Math.min(1 + OVERHANG, coordinate));
    }
}
