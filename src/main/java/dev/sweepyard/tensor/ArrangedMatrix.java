package dev.sweepyard.tensor;

/**
 * A copy of a dense layer's matrix in the layout of the processor's kernels, into which every product would otherwise
 * copy it again. It takes no gradient.
 */
public final class ArrangedMatrix {
    private final Tensor blocks;

    /** Of a matrix [outputs, inputs], whose type {@link #suits}. */
    public ArrangedMatrix(Tensor matrix) {
        this.blocks = Operator.ARRANGE_MATRIX.call(matrix);
    }

    public static boolean suits(DataType type) {
        return type == DataType.BFLOAT16
                && Device.current().hasBf16()
                && !Device.current().isGpu();
    }

    /** As {@link Tensor#linear}. */
    public Tensor linear(Tensor input, Tensor bias) {
        return Operator.ARRANGED_LINEAR.call(input, blocks, bias);
    }
}
