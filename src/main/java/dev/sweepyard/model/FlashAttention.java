package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.stream.IntStream;

/** Attention by CUDA's flash kernel for sequences that lie end to end. */
final class FlashAttention implements Attention {
    private static final int HEAD_WIDTH_STEP = 8;
    private static final int WIDEST_HEAD = 192;

    private final int heads;
    private final boolean causal;
    private final int slots;
    private final int longest;
    private final Tensor edges; // [sequences + 1]: where each starts, and where the last ends

    FlashAttention(PackedBatch batch, ModelConfig config) {
        int[] owners = batch.lanes().owners();
        this.heads = config.heads();
        this.causal = config.architecture().causal();
        this.slots = owners.length;
        this.longest = batch.lanes().length();
        // Each lane's padding is a sequence too, so that no slot is left unwritten.
        this.edges = Tensor.indices(IntStream.rangeClosed(0, slots)
                        .filter(slot -> slot % longest == 0 || owners[slot] != owners[slot - 1])
                        .toArray())
                .to(DataType.INT32);
    }

    /** The kernel came with the same cards as bf16. */
    static boolean supports(ModelConfig config, DataType type) {
        int headWidth = config.headWidth();
        return Device.current().isGpu()
                && Device.current().hasBf16()
                && type != DataType.FLOAT32
                && headWidth % HEAD_WIDTH_STEP == 0
                && headWidth <= WIDEST_HEAD;
    }

    @Override
    public Tensor apply(Tensor projected, Pass pass, double dropout) {
        List<Tensor> parts = projected.reshape(slots, 3, heads, -1).unbind(1); // each [slots, heads, headWidth]
        return parts.get(0)
                .flashAttention(parts.get(1), parts.get(2), edges, longest, pass.training() ? dropout : 0, causal)
                .reshape(slots, -1);
    }
}
