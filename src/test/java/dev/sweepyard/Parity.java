package dev.sweepyard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.model.Weight;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Holds tensors to PyTorch's. */
public final class Parity {
    public static final double TOLERANCE = 1e-4;

    /** Below this norm, PyTorch's own value is only rounding noise. */
    private static final double NOISE = 1e-6;

    private Parity() {}

    public static void assertClose(String name, Tensor actual, Tensor expected, double tolerance) {
        assertThat(actual.count()).as(name).isEqualTo(expected.count());
        double norm = expected.norm().item();
        double error =
                actual.toHost().reshape(expected.shape()).minus(expected).norm().item();
        assertThat(error)
                .as("error of %s, whose norm is %g", name, norm)
                .isLessThanOrEqualTo(norm < NOISE ? NOISE : tolerance * norm);
    }

    public static boolean isKeyBias(String name) {
        return name.matches(".*(key|k_lin|k_head)\\.bias");
    }

    /** The names under a prefix such as "gradient/", without it. */
    public static List<String> names(Safetensors expected, String prefix) {
        return expected.names().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    /** The loss's gradients by their tensors' names. */
    public static Map<String, Tensor> gradients(Tensor loss, WeightSet weights) {
        List<Weight> trained = weights.trainable();
        List<Optional<Tensor>> found =
                loss.gradients(trained.stream().map(Weight::value).toList());
        Map<String, Tensor> named = new HashMap<>();
        IntStream.range(0, trained.size())
                .forEach(i -> found.get(i)
                        .ifPresent(gradient -> named.putAll(trained.get(i)
                                .split(Tensor.zeros(DataType.FLOAT32, gradient.shape())
                                        .plus(gradient)))));
        return named;
    }
}
