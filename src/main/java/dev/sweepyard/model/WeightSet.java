package dev.sweepyard.model;

import dev.sweepyard.recipe.Precision;
import dev.sweepyard.tensor.ArrangedMatrix;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** All the weights of one model in training. They live as long as the scope in which they were loaded. */
public final class WeightSet {
    private final Checkpoint source;
    private final DataType productType;
    private final List<Weight> weights = new ArrayList<>();
    private final List<Weight> arrangeable = new ArrayList<>();
    private final Map<String, int[]> indexLists = new LinkedHashMap<>();

    public WeightSet(Checkpoint source, Precision precision) {

        this.source = source;
        this.productType = ProductTypes.of(precision);
    }

    public Checkpoint source() {
        return source;
    }

    /** The type in which large matrix products run. */
    public DataType productType() {
        return productType;
    }

    /** Stored tensors, each of this shape, joined along the first axis. A missing one is an error. */
    Weight load(List<String> names, DataType type, long... shape) {
        Tensor master = Scope.keep(() -> Tensor.concat(
                        names.stream().map(name -> source.get(name, shape)).toList())
                .to(DataType.FLOAT32)
                .toDevice());
        return add(new Weight(names, master, type, true));
    }

    /** As {@link #load}, for a dense layer of the encoder. */
    Weight loadDense(List<String> names, int outputs, int inputs) {
        Weight matrix = load(names, productType, outputs, inputs);
        if (ArrangedMatrix.suits(productType)) {
            arrangeable.add(matrix);
        }
        return matrix;
    }

    /** The stored tensor if there is one of this shape, else a new one. */
    public Weight loadOrCreate(String name, DataType type, Supplier<Tensor> fresh, long... shape) {
        return add(new Weight(List.of(name), storedOr(name, fresh, shape), type, true));
    }

    /** As {@link #loadOrCreate}, for values that gradients do not change. */
    Weight statistic(String name, Supplier<Tensor> fresh, long... shape) {
        return add(new Weight(List.of(name), storedOr(name, fresh, shape), DataType.FLOAT32, false));
    }

    /** Saves whole numbers beside the weights. */
    void record(String name, int[] indices) {
        indexLists.put(name, indices);
    }

    public List<Weight> trainable() {
        return weights.stream().filter(Weight::trainable).toList();
    }

    /** The trainable weights, and the running statistics. */
    public List<Weight> changing() {
        return weights.stream().filter(Weight::changes).toList();
    }

    /** Freezes every other weight. */
    public void trainOnly(Predicate<String> name) {
        weights.forEach(weight -> weight.setTrainable(name.test(weight.name())));
    }

    /** Makes prediction faster, and training impossible. What it needs for that lives in the current scope. */
    public void arrangeForPrediction() {
        arrangeable.forEach(matrix -> matrix.setArranged(true));
    }

    /** As {@link #arrangeForPrediction}, but only for this work. */
    public <T> T predicting(Supplier<T> work) {
        return Scope.call(() -> {
            try {
                arrangeForPrediction();
                return work.get();
            } finally {
                arrangeable.forEach(matrix -> matrix.setArranged(false));
            }
        });
    }

    /** Room for one copy of all that can change, holding the present values. */
    public Snapshot snapshot() {
        List<Weight> changing = changing();
        return new Snapshot(
                changing,
                Scope.keepAll(() -> changing.stream()
                        .map(weight -> weight.master().toHost().copy())
                        .toList()));
    }

    /** Writes what can change. The rest stays in the files that this model was loaded from. */
    public void save(Path file) {
        Scope.run(() -> {
            Map<String, Safetensors.Stored> stored = new LinkedHashMap<>();
            indexLists.forEach((name, indices) ->
                    stored.put(name, new Safetensors.Stored(Tensor.indices(indices), DataType.INT64)));
            changing()
                    .forEach(weight -> weight.split(weight.master())
                            .forEach((name, part) -> stored.put(name, new Safetensors.Stored(part, DataType.FLOAT32))));
            Safetensors.write(file, stored);
        });
    }

    private Tensor storedOr(String name, Supplier<Tensor> fresh, long[] shape) {
        return Scope.keep(() -> source.find(name, shape)
                .map(Tensor::copy)
                .orElseGet(fresh)
                .to(DataType.FLOAT32)
                .toDevice());
    }

    private Weight add(Weight weight) {
        weights.add(weight);
        return weight;
    }

    /** A copy of weights in host memory. */
    public record Snapshot(List<Weight> weights, List<Tensor> copies) {
        public static final Snapshot NONE = new Snapshot(List.of(), List.of());

        public void update() {
            Scope.run(() -> IntStream.range(0, copies.size())
                    .forEach(i -> copies.get(i).assign(weights.get(i).master())));
        }

        public Map<String, Tensor> byName() {
            return IntStream.range(0, copies.size())
                    .boxed()
                    .collect(Collectors.toMap(i -> weights.get(i).name(), copies::get));
        }

        public void restore() {
            Scope.run(() -> IntStream.range(0, copies.size())
                    .forEach(i -> weights.get(i).assign(copies.get(i))));
        }
    }
}
