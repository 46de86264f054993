package dev.sweepyard.tensor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.LongMath;
import dev.sweepyard.data.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where a tensor lies in a file.
 *
 * @param type by safetensors' name for it
 * @param start the byte at which its first element begins
 * @param end the byte at which its storage ends, which other tensors may share
 * @param strides for each axis, the elements from one index to the next
 */
record StoredTensor(Path file, String name, String type, long start, long end, long[] shape, long[] strides) {
    /** A little under the 2 GB that one Java buffer can hold. */
    private static final long WINDOW_BYTES = 2040L << 20;

    private static final long MAX_GATHERED = 1L << 28;
    // DJL's codes, which differ from libtorch's. It has none for bf16, which is read as fp16 and then renamed.
    private static final ImmutableMap<DataType, Integer> DJL_TYPES = ImmutableMap.of(
            DataType.FLOAT32, 0, DataType.FLOAT16, 2, DataType.BFLOAT16, 2, DataType.INT32, 4, DataType.INT64, 6);

    static long[] rowMajorStrides(long[] shape) {
        return IntStream.range(0, shape.length)
                .mapToLong(axis -> product(Arrays.copyOfRange(shape, axis + 1, shape.length)))
                .toArray();
    }

    /** Older checkpoints of decoders hold their causal masks beside the weights. */
    boolean isMask() {
        return type.equals("BOOL") || type.equals("U8");
    }

    Tensor map() {
        return map(WINDOW_BYTES);
    }

    /** Only a tensor that is larger than one window, or not stored in row-major order, is copied. */
    Tensor map(long windowBytes) {
        DataType known = Arrays.stream(DataType.values())
                .filter(candidate -> candidate.storedName().equals(type))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "%s cannot be loaded: %s has the type %s. Save the model in fp32, fp16 or bf16."
                                .formatted(file, name, type)));
        Tensor elements = elements(known, windowBytes);
        if (Arrays.equals(strides, rowMajorStrides(shape)) || product(shape) == 0) {
            return elements.reshape(shape);
        }
        // Conversions from TensorFlow keep its matrices as they were, and only view them transposed.
        if (shape.length == 2 && strides[0] == 1 && strides[1] == shape[0]) {
            return Operator.CONTIGUOUS.call(elements.reshape(shape[1], shape[0]).transpose(0, 1));
        }
        return elements.reshape(-1, 1).rows(Tensor.indices(places()).toHost()).reshape(shape);
    }

    /** All from its first element to its last, flat. */
    private Tensor elements(DataType known, long windowBytes) {
        long length = LongMath.saturatedMultiply(span(), known.bytes());
        List<Tensor> windows = new ArrayList<>();
        try (FileChannel channel = FileChannel.open(file)) {
            // Reading past the end of a mapping would crash the process.
            if (start < 0 || start > end || end > channel.size() || length > end - start) {
                throw TensorFile.damaged(file, name + " is cut short");
            }
            for (long done = 0; done < length; done += windowBytes) {
                MappedByteBuffer bytes =
                        channel.map(FileChannel.MapMode.READ_ONLY, start + done, Math.min(windowBytes, length - done));
                Scope.own(new Mapping(bytes));
                long[] count = {bytes.capacity() / known.bytes()};
                windows.add(new Tensor(Torch.NATIVES.torchFromBlob(
                        bytes, count, requireNonNull(DJL_TYPES.get(known)), 0, Torch.hostDevice(), false)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (windows.isEmpty()) {
            return Operator.EMPTY.call(new long[] {0}, known.code());
        }
        Tensor flat = windows.size() == 1 ? windows.get(0) : Tensor.concat(windows);
        return known == DataType.BFLOAT16 ? Operator.REINTERPRET.call(flat, known.code()) : flat;
    }

    private long span() {
        if (shape.length != strides.length
                || IntStream.range(0, shape.length).anyMatch(axis -> shape[axis] < 0 || strides[axis] < 0)) {
            throw TensorFile.damaged(file, name + " has no valid shape");
        }
        return product(shape) == 0
                ? 0
                : IntStream.range(0, shape.length)
                        .mapToLong(axis -> LongMath.saturatedMultiply(shape[axis] - 1, strides[axis]))
                        .reduce(1, LongMath::saturatedAdd);
    }

    /** Each element's distance from the first, in row-major order. */
    private int[] places() {
        if (Math.max(product(shape), span()) > MAX_GATHERED) {
            throw new BadInputException(
                    file + " cannot be loaded: " + name + " is too large a view. Save it as a contiguous tensor.");
        }
        int[] places = {0};
        for (int axis = 0; axis < shape.length; axis++) {
            int size = (int) shape[axis];
            long stride = strides[axis];
            places = Arrays.stream(places)
                    .flatMap(place -> IntStream.range(0, size).map(index -> (int) (place + index * stride)))
                    .toArray();
        }
        return places;
    }

    private static long product(long[] sizes) {
        return Arrays.stream(sizes).reduce(1, LongMath::saturatedMultiply);
    }
}
