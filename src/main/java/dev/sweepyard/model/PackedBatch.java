package dev.sweepyard.model;

import dev.sweepyard.tensor.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/**
 * Inputs laid end to end in a few equally long lanes, so that almost no slot is padding. Every layer works on
 * [slots, width]; attention views that as [lanes, laneLength] and lets a token see only its own input.
 */
public final class PackedBatch {
    /** Lane lengths are multiples of this, which bounds the number of shapes that kernels are compiled for. */
    private static final int LENGTH_STEP = 8;
    /** The lane length at which attention costs as much as all the rest, on a base-size model. */
    private static final double ATTENTION_BREAK_EVEN = 800;
    /** Lanes longer than the longest input by more than this save less padding than their attention costs. */
    private static final int LENGTH_SLACK = 96;

    private record Layout(int lanes, int laneLength, int[] starts) {
        double cost() {
            return (double) lanes * laneLength * (1 + laneLength / ATTENTION_BREAK_EVEN);
        }
    }

    private final List<Tokens> inputs;
    private final Layout layout;

    public PackedBatch(List<Tokens> inputs) {
        this.inputs = inputs;
        int[] longestFirst = IntStream.range(0, inputs.size())
                .boxed()
                .sorted(Comparator.comparingInt(input -> -inputs.get(input).length()))
                .mapToInt(input -> input)
                .toArray();
        int shortest = (inputs.get(longestFirst[0]).length() + LENGTH_STEP - 1) / LENGTH_STEP * LENGTH_STEP;
        this.layout = IntStream.iterate(
                        shortest, length -> length <= shortest + LENGTH_SLACK, length -> length + LENGTH_STEP)
                .mapToObj(length -> firstFit(inputs, longestFirst, length))
                .min(Comparator.comparingDouble(Layout::cost))
                .orElseThrow();
    }

    /** Groups inputs of similar length into batches that fill the device. Only for prediction, where order is free. */
    public static List<List<Integer>> byLength(List<Tokens> inputs) {
        int tokensPerBatch = Device.current().isGpu() ? 8192 : 1024;
        List<List<Integer>> batches = new ArrayList<>();
        int filled = tokensPerBatch;
        for (int input : IntStream.range(0, inputs.size())
                .boxed()
                .sorted(Comparator.comparingInt(i -> inputs.get(i).length()))
                .toList()) {
            if (filled >= tokensPerBatch) {
                batches.add(new ArrayList<>());
                filled = 0;
            }
            batches.get(batches.size() - 1).add(input);
            filled += inputs.get(input).length();
        }
        return batches;
    }

    public int slot(int input, int position) {
        return layout.starts()[input] + position;
    }

    /** The slots of some positions of each input, input by input. */
    int[] slots(List<int[]> positions) {
        return IntStream.range(0, inputs.size())
                .flatMap(input -> Arrays.stream(positions.get(input)).map(position -> slot(input, position)))
                .toArray();
    }

    int lanes() {
        return layout.lanes();
    }

    int laneLength() {
        return layout.laneLength();
    }

    /** Padding repeats a token of the batch, so that it asks for no other embedding row. */
    int[] ids() {
        return bySlot(
                inputs.get(0).ids()[0], (input, position) -> inputs.get(input).ids()[position]);
    }

    int[] segments() {
        return bySlot(0, (input, position) -> inputs.get(input).segments()[position]);
    }

    int[] roles() {
        return bySlot(0, (input, position) -> inputs.get(input).roles()[position]);
    }

    int[] positions(int first) {
        return bySlot(first, (input, position) -> first + position);
    }

    /** The input in each slot. Padding is an input of its own, so that its softmax has something to sum. */
    int[] owners() {
        return bySlot(-1, (input, position) -> input);
    }

    private int[] bySlot(int padding, IntBinaryOperator value) {
        int[] slots = new int[lanes() * laneLength()];
        Arrays.fill(slots, padding);
        for (int input = 0; input < inputs.size(); input++) {
            for (int position = 0; position < inputs.get(input).length(); position++) {
                slots[slot(input, position)] = value.applyAsInt(input, position);
            }
        }
        return slots;
    }

    private static Layout firstFit(List<Tokens> inputs, int[] order, int laneLength) {
        int[] filled = new int[inputs.size()];
        int[] starts = new int[inputs.size()];
        int lanes = 0;
        for (int input : order) {
            int length = inputs.get(input).length();
            int lane = 0;
            while (filled[lane] + length > laneLength) {
                lane++;
            }
            starts[input] = lane * laneLength + filled[lane];
            filled[lane] += length;
            lanes = Math.max(lanes, lane + 1);
        }
        return new Layout(lanes, laneLength, starts);
    }
}
