package dev.sweepyard.tensor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sweepyard.data.BadInputException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/** The tensors of one file. Opening it reads only where they lie. */
public sealed class TensorFile permits Safetensors {
    private final Map<String, StoredTensor> tensors;

    TensorFile(Map<String, StoredTensor> tensors) {
        this.tensors = Maps.filterValues(tensors, tensor -> !tensor.isMask());
    }

    /** A safetensors file, or else one that {@code torch.save} wrote. */
    public static TensorFile open(Path file) {
        return file.toString().endsWith(".safetensors") ? new Safetensors(file) : new TensorFile(TorchFile.read(file));
    }

    public Set<String> names() {
        return tensors.keySet();
    }

    public boolean hasShape(String name, long... shape) {
        StoredTensor tensor = tensors.get(name);
        return tensor != null && Arrays.equals(tensor.shape(), shape);
    }

    /** A read-only, contiguous host tensor that maps the file. Copy whatever must outlive the current scope. */
    public Tensor map(String name) {
        return requireNonNull(tensors.get(name), name).map();
    }

    static BadInputException damaged(Path file, String why) {
        return new BadInputException(file + " cannot be loaded: " + why + ". Download it again.");
    }
}
