package dev.sweepyard.model;

import dev.sweepyard.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Two LSTM layers over each input's own tokens, with the tensor names of PyTorch's. Their final states are classified. */
public final class LstmHead implements Head {
    private static final int LAYERS = 2;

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
        Tensor hidden = pass.dropout(states, dropout); // [tokens, width]
        for (int layer = 0; layer < LAYERS; layer++) {
            Tensor input = hidden;
            boolean last = layer == LAYERS - 1;
            hidden = Tensor.sideBySide(layers.get(layer).stream()
                    .map(direction -> direction.apply(input, lengths, last, pass))
                    .toList());
        }
        return output.apply(pass.dropout(hidden, dropout));
    }

    @Override
    public Linear output() {
        return output;
    }
}
