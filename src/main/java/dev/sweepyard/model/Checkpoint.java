package dev.sweepyard.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedSet;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.tensor.TensorFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tensors by name from a stack of files: the pretrained model first, then each stage that changed some of them. */
public final class Checkpoint {
    private final Map<String, Supplier<Tensor>> tensors = new HashMap<>();
    private final String name;

    public Checkpoint(ModelFiles model, List<Path> stages) {
        this.name = model.name();
        String prefix = model.config().architecture().tensorPrefix();
        Stream.concat(
                        model.weights().stream().map(TensorFile::open),
                        stages.stream().map(Safetensors::new))
                .forEach(file ->
                        file.names().forEach(stored -> tensors.put(canonical(stored, prefix), () -> file.map(stored))));
    }

    public boolean has(String tensor) {
        return tensors.containsKey(tensor);
    }

    /** Without the architecture's prefix, and in today's spelling. */
    public Set<String> names() {
        return ImmutableSortedSet.copyOf(tensors.keySet());
    }

    /** One of {@link #names}, whatever its shape. Read-only, on the host, in its stored type. */
    public Tensor stored(String tensor) {
        return requireNonNull(tensors.get(tensor), tensor).get();
    }

    /** As {@link #stored}, for a tensor that the model must have, in this shape. */
    public Tensor get(String tensor, long... shape) {
        return find(tensor, shape)
                .orElseThrow(() -> new BadInputException(
                        "The weights of %s have no tensor %s of shape %s, which its config.json calls for."
                                .formatted(name, tensor, Arrays.toString(shape))));
    }

    /** Whole numbers that were saved beside the weights; none if there are none. */
    int[] indices(String tensor) {
        float[] values = has(tensor) ? stored(tensor).toFloats() : new float[0];
        return IntStream.range(0, values.length).map(i -> (int) values[i]).toArray();
    }

    Optional<Tensor> find(String tensor, long... shape) {
        return Optional.ofNullable(tensors.get(tensor))
                .map(Supplier::get)
                .filter(found -> Arrays.equals(found.shape(), shape));
    }

    private static String canonical(String stored, String prefix) {
        String bare = stored.startsWith(prefix) ? stored.substring(prefix.length()) : stored;
        return bare.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias");
    }
}
