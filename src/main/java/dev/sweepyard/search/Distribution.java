package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;

/** The values that one parameter may take. A draw is the quantile of a uniform number, as in W&B. */
public sealed interface Distribution {
    /** The value at u in [0, 1). */
    JsonNode quantile(double u);

    /** Every value that a grid visits, or empty if a grid cannot cover this distribution. */
    Optional<List<JsonNode>> gridValues();

    /** Values that stand for the whole: all of a list, both ends of a range, the median of an unbounded curve. */
    List<JsonNode> landmarks();

    /** How many different values a draw can give; infinite for a curve. */
    double count();

    /** A list of values; equally likely when there are no probabilities. */
    record Choice(List<JsonNode> values, List<Double> probabilities) implements Distribution {
        public static Choice of(JsonNode value) {
            return new Choice(List.of(value), List.of());
        }

        @Override
        public JsonNode quantile(double u) {
            if (probabilities.isEmpty()) {
                return values.get((int) bucket(u, values.size()));
            }
            int index = 0;
            double cumulative = probabilities.get(0);
            while (cumulative <= u && index < values.size() - 1) {
                cumulative += probabilities.get(++index);
            }
            return values.get(index);
        }

        @Override
        public Optional<List<JsonNode>> gridValues() {
            return probabilities.isEmpty() ? Optional.of(values) : Optional.empty();
        }

        @Override
        public List<JsonNode> landmarks() {
            return values;
        }

        @Override
        public double count() {
            return values.size();
        }
    }

    /** Whole numbers, both ends included. */
    record Integers(long min, long max) implements Distribution {
        @Override
        public JsonNode quantile(double u) {
            return LongNode.valueOf(min + bucket(u, count()));
        }

        @Override
        public Optional<List<JsonNode>> gridValues() {
            return Optional.of(lazily(count(), i -> LongNode.valueOf(min + i)));
        }

        @Override
        public List<JsonNode> landmarks() {
            return List.of(LongNode.valueOf(min), LongNode.valueOf(max));
        }

        @Override
        public double count() {
            return (double) max - min + 1;
        }
    }

    /** Real numbers along a quantile function. */
    record Curve(DoubleUnaryOperator function, boolean bounded) implements Distribution {
        @Override
        public JsonNode quantile(double u) {
            return DoubleNode.valueOf(function.applyAsDouble(u));
        }

        @Override
        public Optional<List<JsonNode>> gridValues() {
            return Optional.empty();
        }

        @Override
        public List<JsonNode> landmarks() {
            return bounded ? List.of(quantile(0), quantile(1)) : List.of(quantile(0.5));
        }

        @Override
        public double count() {
            return Double.POSITIVE_INFINITY;
        }
    }

    /** A curve snapped to multiples of q, half to even. Only a uniform one has a grid, which counts from its minimum. */
    record Quantized(Curve curve, double q, boolean uniform) implements Distribution {
        @Override
        public JsonNode quantile(double u) {
            double steps = Math.rint(at(u) / q);
            // In decimal, so that three steps of 0.1 are the 0.3 that the user would write.
            return DoubleNode.valueOf(
                    Double.isFinite(steps)
                            ? BigDecimal.valueOf(q)
                                    .multiply(BigDecimal.valueOf(steps))
                                    .doubleValue()
                            : steps);
        }

        @Override
        public Optional<List<JsonNode>> gridValues() {
            return uniform
                    ? Optional.of(lazily(Math.ceil((at(1) - at(0)) / q), i -> DoubleNode.valueOf(at(0) + i * q)))
                    : Optional.empty();
        }

        @Override
        public List<JsonNode> landmarks() {
            return curve.bounded() ? List.of(quantile(0), quantile(1)) : List.of(quantile(0.5));
        }

        @Override
        public double count() {
            return curve.bounded() ? Math.rint(at(1) / q) - Math.rint(at(0) / q) + 1 : Double.POSITIVE_INFINITY;
        }

        private double at(double u) {
            return curve.function().applyAsDouble(u);
        }
    }

    private static long bucket(double u, double count) {
        return Math.max(0, (long) Math.ceil(u * count) - 1);
    }

    private static List<JsonNode> lazily(double size, IntFunction<JsonNode> element) {
        return new AbstractList<>() {
            @Override
            public JsonNode get(int index) {
                return element.apply(index);
            }

            @Override
            public int size() {
                return (int) size;
            }
        };
    }
}
