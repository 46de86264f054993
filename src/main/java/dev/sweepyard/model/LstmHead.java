package dev.sweepyard.model;

import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Two LSTM layers over each input's own tokens, with the tensor names of PyTorch's. Their final states are classified. */
public final class LstmHead implements Head {
    private static final int LAYERS = 2;
    /** A call rearranges the weights and sums their gradients, which costs about as much as this many cells. */
    private static final int CELLS_PER_CALL = 800;
    /** With fewer inputs, each step waits for its weights to come from memory. */
    private static final int SMALLEST_GROUP = 6;

    private final List<List<LstmDirection>> layers = new ArrayList<>();
    private final Linear output;
    private final double dropout;

    public LstmHead(
            WeightSet weights, int width, boolean bidirectional, int outputs, double dropout, Initializer initializer) {
        List<Boolean> directions = bidirectional ? List.of(false, true) : List.of(false);
        for (int layer = 0; layer < LAYERS; layer++) {
            int index = layer;
            int inputs = layer == 0 ? width : directions.size() * width;
            layers.add(directions.stream()
                    .map(backward -> new LstmDirection(weights, index, backward, inputs, width, initializer))
                    .toList());
        }
        this.output = Linear.ofHead(weights, directions.size() * width, outputs, "lstm.output", initializer);
        this.dropout = dropout;
    }

    @Override
    public int[] positions(Tokens input) {
        return IntStream.range(0, input.length()).toArray();
    }

    @Override
    public Tensor apply(List<Tokens> inputs, Tensor states, Pass pass) {
        int[] lengths = inputs.stream().mapToInt(Tokens::length).toArray();
        Tensor tokens = pass.dropout(states, dropout); // [tokens, width]
        int[] starts = new int[lengths.length];
        Arrays.setAll(starts, input -> input == 0 ? 0 : starts[input - 1] + lengths[input - 1]);
        List<List<Integer>> groups = byLength(lengths);
        Tensor grouped = Tensor.concat(groups.stream()
                .map(group -> finalStates(
                        tokens.rows(Tensor.indices(group.stream()
                                .flatMapToInt(input -> IntStream.range(starts[input], starts[input] + lengths[input]))
                                .toArray())),
                        group.stream().mapToInt(input -> lengths[input]).toArray(),
                        pass))
                .toList());
        List<Integer> order = groups.stream().flatMap(List::stream).toList();
        Tensor inOrder = grouped.rows(Tensor.indices(
                IntStream.range(0, lengths.length).map(order::indexOf).toArray()));
        return output.apply(pass.dropout(inOrder, dropout));
    }

    /** An LSTM pads its inputs to the longest. On a CPU that costs more than a call for each group of like lengths. */
    public static List<List<Integer>> byLength(int[] lengths) {
        List<List<Integer>> groups = new ArrayList<>(List.of(new ArrayList<>()));
        List<Integer> longestFirst = IntStream.range(0, lengths.length)
                .boxed()
                .sorted(Comparator.comparingInt(input -> -lengths[input]))
                .toList();
        for (int placed = 0; placed < lengths.length; placed++) {
            List<Integer> group = groups.get(groups.size() - 1);
            int input = longestFirst.get(placed);
            int saved = group.isEmpty() ? 0 : (lengths[group.get(0)] - lengths[input]) * (lengths.length - placed);
            if (saved > CELLS_PER_CALL
                    && group.size() >= SMALLEST_GROUP
                    && !Device.current().isGpu()) {
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).add(input);
        }
        return groups;
    }

    /** The inputs' tokens end to end, [tokens, width], to [inputs, directions * width]. */
    private Tensor finalStates(Tensor tokens, int[] lengths, Pass pass) {
        Tensor hidden = tokens;
        for (int layer = 0; layer < LAYERS; layer++) {
            Tensor input = hidden;
            boolean last = layer == LAYERS - 1;
            hidden = Tensor.sideBySide(layers.get(layer).stream()
                    .map(direction -> direction.apply(input, lengths, last, pass))
                    .toList());
        }
        return hidden;
    }

    @Override
    public Linear output() {
        return output;
    }
}
