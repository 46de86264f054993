package dev.sweepyard.tensor;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A libtorch tensor, owned by the {@link Scope} that made it. Methods are PyTorch's operators of like name. */
public final class Tensor {
    private long handle;

    Tensor(long handle) {
        this.handle = handle;
        Scope.own(this);
    }

    public static Tensor zeros(DataType type, long... shape) {
        return Operator.ZEROS.call(shape, type.code(), Device.current().id());
    }

    public static Tensor of(float[] values, long... shape) {
        return filled(DataType.FLOAT32, shape, bytes -> bytes.asFloatBuffer().put(values));
    }

    public static Tensor of(float... values) {
        return of(values, values.length);
    }

    public static Tensor indices(int[] values) {
        return filled(
                DataType.INT64,
                new long[] {values.length},
                bytes -> Arrays.stream(values).forEach(bytes::putLong));
    }

    /** A tensor on the device whose bytes Java writes. */
    static Tensor filled(DataType type, long[] shape, Consumer<ByteBuffer> writer) {
        Tensor host = Operator.EMPTY.call(shape, type.code());
        writer.accept(host.bytes());
        return host.toDevice();
    }

    public static Tensor concat(List<Tensor> parts) {
        return Operator.CONCAT.call(parts, 0);
    }

    /** Joins along the last axis. */
    public static Tensor sideBySide(List<Tensor> parts) {
        return Operator.CONCAT.call(parts, -1);
    }

    public long[] shape() {
        return Torch.NATIVES.torchSizes(handle());
    }

    public long count() {
        return Arrays.stream(shape()).reduce(1, Math::multiplyExact);
    }

    /** Waits for the device. */
    public float[] toFloats() {
        return Scope.call(() -> {
            var values = to(DataType.FLOAT32).bytes().asFloatBuffer();
            float[] copy = new float[values.remaining()];
            values.get(copy);
            return copy;
        });
    }

    public double item() {
        return toFloats()[0];
    }

    public Tensor to(DataType type) {
        return Operator.CAST.call(this, type.code());
    }

    /** Does not wait for the device: CUDA has copied the bytes aside when the call returns. */
    public Tensor toDevice() {
        return Device.current().isGpu()
                ? Operator.MOVE.call(this, Device.current().id(), true)
                : this;
    }

    public Tensor toHost() {
        return Device.current().isGpu() ? Operator.MOVE.call(this, Device.HOST, false) : this;
    }

    public Tensor copy() {
        return Operator.CLONE.call(this);
    }

    public void assign(Tensor source) {
        Operator.COPY_INTO.call(this, source);
    }

    public void clear() {
        Operator.CLEAR.call(this);
    }

    public Tensor detach() {
        return Operator.DETACH.call(this);
    }

    public void requireGradient(boolean required) {
        Torch.NATIVES.torchAttachGrad(handle(), required);
    }

    /** This scalar's gradient for each leaf; empty for a leaf that played no part in it. */
    public List<Optional<Tensor>> gradients(List<Tensor> leaves) {
        return Torch.call(Operator.GRADIENTS, this, leaves);
    }

    public Tensor reshape(long... shape) {
        return Operator.RESHAPE.call(this, shape);
    }

    public Tensor expand(long... shape) {
        return Operator.EXPAND.call(this, shape);
    }

    public Tensor transpose(int axis, int other) {
        return Operator.TRANSPOSE.call(this, axis, other);
    }

    /** A view of part of the first axis. */
    public Tensor narrow(long start, long length) {
        return Operator.NARROW.call(this, start, length);
    }

    public List<Tensor> unbind(int axis) {
        return Operator.UNBIND.callForAll(this, axis);
    }

    public Tensor rows(Tensor ids) {
        return Operator.ROWS.call(this, ids, false);
    }

    /** As {@link #rows}. The gradient holds those rows alone, and is of use only for adding to a dense tensor. */
    public Tensor rowsWithSparseGradient(Tensor ids) {
        return Operator.ROWS.call(this, ids, true);
    }

    /** Picks along the last axis. The ids have the shape of the result. */
    public Tensor gather(Tensor ids) {
        return Operator.GATHER.call(this, ids);
    }

    public Tensor plusRows(Tensor ids, Tensor rows) {
        return Operator.PLUS_ROWS.call(this, ids, rows);
    }

    public Tensor withRows(Tensor ids, Tensor rows) {
        return Operator.WITH_ROWS.call(this, ids, rows);
    }

    public Tensor plus(Tensor other) {
        return plus(other, 1);
    }

    public Tensor plus(Tensor other, double scale) {
        return Operator.ADD.call(this, other, scale);
    }

    public Tensor plus(double number) {
        return Operator.ADD_NUMBER.call(this, number);
    }

    public void accumulate(Tensor other, double scale) {
        Operator.ADD_INTO.call(this, other, scale);
    }

    public Tensor minus(Tensor other) {
        return plus(other, -1);
    }

    public Tensor times(Tensor other) {
        return Operator.MULTIPLY.call(this, other);
    }

    public Tensor times(double number) {
        return Operator.MULTIPLY_NUMBER.call(this, number);
    }

    public Tensor over(Tensor other) {
        return Operator.DIVIDE.call(this, other);
    }

    public Tensor atLeast(double low) {
        return Operator.AT_LEAST.call(this, low);
    }

    public Tensor maximum(Tensor other) {
        return Operator.MAXIMUM.call(this, other);
    }

    public Tensor sin() {
        return Operator.SIN.call(this);
    }

    public Tensor cos() {
        return Operator.COS.call(this);
    }

    public Tensor exp() {
        return Operator.EXP.call(this);
    }

    public Tensor power(double exponent) {
        return Operator.POWER.call(this, exponent);
    }

    public Tensor abs() {
        return Operator.ABS.call(this);
    }

    public Tensor differsFrom(Tensor other) {
        return Operator.DIFFERS.call(this, other);
    }

    public Tensor exceeds(Tensor other) {
        return Operator.EXCEEDS.call(this, other);
    }

    public Tensor fillWhere(Tensor mask, double value) {
        return Operator.FILL_WHERE.call(this, mask, value);
    }

    public Tensor sum() {
        return Operator.SUM.call(this);
    }

    /** Along the last axis, which is kept with length 1. */
    public Tensor rowSums() {
        return Operator.ROW_SUMS.call(this);
    }

    public Tensor mean() {
        return sum().times(1.0 / count());
    }

    public Tensor norm() {
        return Operator.NORM.call(this);
    }

    /** [rows, width] to [rows, 1]. */
    public Tensor rowNorms() {
        return Operator.ROW_NORMS.call(this);
    }

    /** The positions of the k largest values along the last axis, largest first. */
    public Tensor topIndices(int k) {
        return Operator.TOP_INDICES.call(this, k);
    }

    public Tensor linear(Tensor weight, Tensor bias) {
        return Operator.LINEAR.call(this, weight, bias);
    }

    public Tensor linear(Tensor weight) {
        return Operator.LINEAR_WITHOUT_BIAS.call(this, weight);
    }

    /** This plus the product of two matrices. */
    public Tensor plusMatmul(Tensor a, Tensor b) {
        return Operator.ADD_MATMUL.call(this, a, b);
    }

    public Tensor matmul(Tensor other) {
        return Operator.MATMUL.call(this, other);
    }

    /** This plus scale times the batched product of a and b. */
    public Tensor plusProduct(Tensor a, Tensor b, double scale) {
        return Operator.ADD_PRODUCT.call(this, a, b, scale);
    }

    public Tensor softmax() {
        return Operator.SOFTMAX.call(this);
    }

    /** Of these queries, [tokens, heads, width], within the sequences between the edges. Only on a GPU. */
    public Tensor flashAttention(
            Tensor keys, Tensor values, Tensor edges, int longest, double dropout, boolean causal) {
        return Operator.FLASH_ATTENTION.call(this, keys, values, edges, longest, dropout, causal);
    }

    /** By libtorch's own generator. */
    public Tensor dropout(double probability) {
        return Operator.DROPOUT.call(this, probability);
    }

    public Tensor gelu(boolean approximate) {
        return Operator.GELU.call(this, approximate ? "tanh" : "none");
    }

    public Tensor relu() {
        return Operator.RELU.call(this);
    }

    public Tensor tanh() {
        return Operator.TANH.call(this);
    }

    public Tensor layerNorm(Tensor weight, Tensor bias, double epsilon) {
        return Operator.LAYER_NORM.call(this, weight.shape(), weight, bias, epsilon);
    }

    /** While training, this updates the running mean and variance. */
    public Tensor batchNorm(Tensor weight, Tensor bias, Tensor mean, Tensor variance, boolean training) {
        return Operator.BATCH_NORM.call(this, weight, bias, mean, variance, training);
    }

    /** One loss for each element. */
    public Tensor huber(Tensor target, double delta) {
        return Operator.HUBER.call(this, target, delta);
    }

    /** Logits [rows, classes] and classes [rows] to losses [rows]. */
    public Tensor crossEntropy(Tensor classes, double smoothing) {
        return Operator.CROSS_ENTROPY.call(this, classes, smoothing);
    }

    /** One layer in one direction: [steps, batch, inputs] to [steps, batch, width]. Both states begin as {@code start}. */
    public Tensor lstm(Tensor start, List<Tensor> weights, boolean training) {
        return Operator.LSTM.call(this, start, weights, training);
    }

    /** The elements in host memory, valid until the current scope ends. */
    ByteBuffer bytes() {
        Tensor dense = Operator.CONTIGUOUS.call(toHost());
        return Torch.NATIVES.torchDirectByteBuffer(dense.handle()).order(ByteOrder.nativeOrder());
    }

    long handle() {
        if (handle == 0) {
            throw new IllegalStateException("This tensor's scope has ended");
        }
        return handle;
    }

    /** Another reference to the same tensor, which no scope owns yet. */
    long newHandle() {
        long value = Torch.NATIVES.iValueFromTensor(handle());
        try {
            return Torch.NATIVES.iValueToTensor(value);
        } finally {
            Torch.NATIVES.torchDeleteIValue(value);
        }
    }

    void free() {
        Torch.NATIVES.torchDeleteTensor(handle());
        handle = 0;
    }
}
