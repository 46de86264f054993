package dev.sweepyard.model;

import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * One direction of one LSTM layer. Each input is laid out in reading order with padding after it, where it cannot reach
 * the input's states. libtorch has fused kernels for that layout, and on a CPU none for packed sequences.
 */
final class LstmDirection {
    private final List<Weight> parameters = new ArrayList<>();
    private final boolean backward;
    private final int width;
    private final DataType type;

    LstmDirection(WeightSet weights, int layer, boolean backward, int inputs, int width, Initializer initializer) {
        this.backward = backward;
        this.width = width;
        // cuDNN's LSTM takes no bf16.
        this.type = Device.current().isGpu() ? DataType.FLOAT32 : weights.productType();
        BiConsumer<String, long[]> add = (part, shape) -> {
            String name = "lstm." + part + "_l" + layer + (backward ? "_reverse" : "");
            parameters.add(weights.loadOrCreate(
                    name, type, () -> initializer.uniform(name, 1 / Math.sqrt(width), shape), shape));
        };
        add.accept("weight_ih", new long[] {4L * width, inputs});
        add.accept("weight_hh", new long[] {4L * width, width});
        add.accept("bias_ih", new long[] {4L * width});
        add.accept("bias_hh", new long[] {4L * width});
    }

    /** The inputs' tokens end to end, [tokens, inputs], to [tokens, width], or to each input's final state alone. */
    Tensor apply(Tensor states, int[] lengths, boolean finalOnly, Pass pass) {
        int count = lengths.length;
        int steps = Lanes.roomFor(lengths);
        int[] tokenOfCell = new int[steps * count];
        int[] cellOfToken = new int[Arrays.stream(lengths).sum()];
        int token = 0;
        for (int input = 0; input < count; input++) {
            for (int position = 0; position < lengths[input]; position++) {
                cellOfToken[token] = (backward ? lengths[input] - 1 - position : position) * count + input;
                tokenOfCell[cellOfToken[token]] = token;
                token++;
            }
        }
        int[] wanted = finalOnly
                ? IntStream.range(0, count)
                        .map(input -> (lengths[input] - 1) * count + input)
                        .toArray()
                : cellOfToken;
        return states.to(type)
                .rows(Tensor.indices(tokenOfCell))
                .reshape(steps, count, -1)
                .lstm(Tensor.zeros(type, 1, count, width), inOneBlock(), pass.training())
                .reshape(-1, width)
                .rows(Tensor.indices(wanted))
                .to(DataType.FLOAT32);
    }

    /** cuDNN wants the four as views of one block, and warns at every call otherwise. */
    private List<Tensor> inOneBlock() {
        List<Tensor> values = parameters.stream().map(Weight::value).toList();
        if (!Device.current().isGpu()) {
            return values;
        }
        Tensor block =
                Tensor.concat(values.stream().map(value -> value.reshape(-1)).toList());
        List<Tensor> views = new ArrayList<>();
        long start = 0;
        for (Tensor value : values) {
            views.add(block.narrow(start, value.count()).reshape(value.shape()));
            start += value.count();
        }
        return views;
    }
}
