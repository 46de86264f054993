package dev.sweepyard.model;

import java.util.Arrays;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Sequences laid end to end in a few equally long lanes, so that almost no slot is padding.
 *
 * @param sizes each sequence's length
 * @param starts each sequence's first slot
 */
record Lanes(int count, int length, int[] sizes, int[] starts) {
    /** Lane lengths are multiples of this, which bounds the number of shapes that kernels are compiled for. */
    private static final int LENGTH_STEP = 8;
    /** Lanes longer than the longest input by more than this save less padding than their attention costs. */
    private static final int LENGTH_SLACK = 96;

    private static final double EVEN_SHARE = 0.95;

    /** What is done with a slot of padding, which decides how much longer lanes may be to avoid one. */
    enum Padding {
        /** It goes through every layer like a token. */
        COMPUTED(800),
        /** It is only copied to and from attention. */
        SKIPPED(100);

        /** The lane length at which a slot's attention costs as much as that, on a base-size model. */
        private final double breakEven;

        Padding(double breakEven) {
            this.breakEven = breakEven;
        }
    }

    static Lanes packing(int[] sizes, Padding padding) {
        int[] longestFirst = IntStream.range(0, sizes.length)
                .boxed()
                .sorted(Comparator.comparingInt(input -> -sizes[input]))
                .mapToInt(input -> input)
                .toArray();
        int shortest = roomFor(sizes);
        return IntStream.iterate(shortest, length -> length <= shortest + LENGTH_SLACK, length -> length + LENGTH_STEP)
                .mapToObj(length -> firstFit(sizes, longestFirst, length))
                .min(Comparator.comparingDouble(lanes -> lanes.cost(padding)))
                .orElseThrow();
    }

    /** Sequences that were grouped by length need no packing, and attention is cheapest with a lane for each. */
    static Lanes singlyIfEven(int[] sizes, Padding padding) {
        IntSummaryStatistics lengths = Arrays.stream(sizes).summaryStatistics();
        int longest = lengths.getMax();
        return lengths.getAverage() < EVEN_SHARE * longest
                ? packing(sizes, padding)
                : new Lanes(
                        sizes.length,
                        longest,
                        sizes,
                        IntStream.range(0, sizes.length)
                                .map(lane -> lane * longest)
                                .toArray());
    }

    /** The shortest lane length that holds each of these. */
    static int roomFor(int[] sizes) {
        return rounded(Arrays.stream(sizes).max().orElseThrow());
    }

    static int rounded(int length) {
        return (length + LENGTH_STEP - 1) / LENGTH_STEP * LENGTH_STEP;
    }

    /** The same sequences at other sizes, each still in its lane, so that the one layout can attend to the other. */
    Lanes resized(int[] newSizes) {
        return resized(newSizes, Lanes::rounded);
    }

    /** For sizes so small that rounding the lanes' length would multiply it. */
    Lanes resizedTightly(int[] newSizes) {
        return resized(newSizes, IntUnaryOperator.identity());
    }

    private Lanes resized(int[] newSizes, IntUnaryOperator rounding) {
        int[] filled = new int[count];
        int[] offsets = new int[sizes.length];
        for (int input = 0; input < sizes.length; input++) {
            offsets[input] = filled[laneOf(input)];
            filled[laneOf(input)] += newSizes[input];
        }
        int newLength = rounding.applyAsInt(Arrays.stream(filled).max().orElseThrow());
        return new Lanes(
                count,
                newLength,
                newSizes,
                IntStream.range(0, sizes.length)
                        .map(input -> laneOf(input) * newLength + offsets[input])
                        .toArray());
    }

    int slot(int input, int position) {
        return starts[input] + position;
    }

    /** The slots of some positions of each input, input by input. */
    int[] slots(List<int[]> positions) {
        return IntStream.range(0, sizes.length)
                .flatMap(input -> Arrays.stream(positions.get(input)).map(position -> slot(input, position)))
                .toArray();
    }

    /** The slots of every position, input by input. */
    int[] filledSlots() {
        return IntStream.range(0, sizes.length)
                .flatMap(input -> IntStream.range(slot(input, 0), slot(input, sizes[input])))
                .toArray();
    }

    /** The input in each slot. Padding is an input of its own, so that its softmax has something to sum. */
    int[] owners() {
        return bySlot(-1, (input, position) -> input);
    }

    int[] bySlot(int padding, IntBinaryOperator value) {
        int[] slots = new int[count * length];
        Arrays.fill(slots, padding);
        for (int input = 0; input < sizes.length; input++) {
            for (int position = 0; position < sizes[input]; position++) {
                slots[slot(input, position)] = value.applyAsInt(input, position);
            }
        }
        return slots;
    }

    private int laneOf(int input) {
        return starts[input] / length;
    }

    private double cost(Padding padding) {
        return (double) count * length * (1 + length / padding.breakEven);
    }

    private static Lanes firstFit(int[] sizes, int[] order, int length) {
        int[] filled = new int[sizes.length];
        int[] starts = new int[sizes.length];
        int count = 0;
        for (int input : order) {
            int lane = 0;
            while (filled[lane] + sizes[input] > length) {
                lane++;
            }
            starts[input] = lane * length + filled[lane];
            filled[lane] += sizes[input];
            count = Math.max(count, lane + 1);
        }
        return new Lanes(count, length, sizes, starts);
    }
}
