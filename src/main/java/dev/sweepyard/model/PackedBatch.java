package dev.sweepyard.model;

import com.google.common.collect.Lists;
import dev.sweepyard.tensor.Device;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/**
 * Inputs in {@link Lanes}. Attention views [slots, width] as [lanes, laneLength], and lets a token see only its own input.
 */
public final class PackedBatch {
    private final List<Tokens> inputs;
    private final Lanes lanes;

    public PackedBatch(List<Tokens> inputs) {
        this(inputs, sizes -> Lanes.packing(sizes, Lanes.Padding.COMPUTED));
    }

    /** For an encoder that works on {@link TokenRows}. */
    static PackedBatch of(List<Tokens> inputs, Pass pass) {
        Lanes.Padding padding = TokenRows.padding();
        return new PackedBatch(
                inputs, sizes -> pass.training() ? Lanes.packing(sizes, padding) : Lanes.singlyIfEven(sizes, padding));
    }

    private PackedBatch(List<Tokens> inputs, Function<int[], Lanes> layout) {
        this.inputs = inputs;
        this.lanes = layout.apply(inputs.stream()
                .mapToInt(input -> input.length() + input.entities().size())
                .toArray());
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

    List<Tokens> inputs() {
        return inputs;
    }

    Lanes lanes() {
        return lanes;
    }

    int[] entitySlots() {
        return lanes.slots(Lists.transform(inputs, Tokens::entityPositions));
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

    /** An entity's slot is filled like padding. */
    private int[] bySlot(int padding, IntBinaryOperator value) {
        return lanes.bySlot(
                padding,
                (input, position) ->
                        position < inputs.get(input).length() ? value.applyAsInt(input, position) : padding);
    }
}
