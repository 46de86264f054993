package dev.sweepyard.model;

import dev.sweepyard.tensor.ArrangedMatrix;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One tensor of a model: fp32 master values, and the working copy that the forward pass reads. */
public final class Weight {
    private final List<String> names;
    private final Tensor master;
    private final Optional<Tensor> reducedCopy;
    private final Tensor leaf;
    private final boolean learned;
    private boolean trainable;
    private boolean sparseGradient;
    private Optional<ArrangedMatrix> arranged = Optional.empty();

    /** Several names mean that stored tensors were joined along the first axis. */
    Weight(List<String> names, Tensor master, DataType type, boolean learned) {
        this.names = names;
        this.master = master;
        this.reducedCopy = type == DataType.FLOAT32 ? Optional.empty() : Optional.of(master.to(type));
        // It shares memory with its source, which can so be updated without autograd's objection.
        this.leaf = reducedCopy.orElse(master).detach();
        this.learned = learned;
        setTrainable(true);
    }

    public String name() {
        return names.get(0);
    }

    /** What the forward pass reads, and gradients are taken for. */
    public Tensor value() {
        return leaf;
    }

    /** For a large table that is only read by {@link #rows}. A GPU keeps dense gradients, whose sums have a fixed order. */
    Weight asTable() {
        sparseGradient = !Device.current().isGpu();
        return this;
    }

    public boolean hasSparseGradient() {
        return sparseGradient;
    }

    Tensor rows(int[] ids) {
        return sparseGradient ? leaf.rowsWithSparseGradient(Tensor.indices(ids)) : leaf.rows(Tensor.indices(ids));
    }

    public Tensor master() {
        return master;
    }

    /** The 16-bit values, which whoever changes the master must refresh. */
    public Optional<Tensor> reducedCopy() {
        return reducedCopy;
    }

    /** Present only while the model predicts. */
    Optional<ArrangedMatrix> arranged() {
        return arranged;
    }

    void setArranged(boolean wanted) {
        arranged = reducedCopy.filter(copy -> wanted).map(ArrangedMatrix::new);
    }

    public void assign(Tensor values) {
        master.assign(values);
        refresh();
    }

    public void refresh() {
        reducedCopy.ifPresent(copy -> copy.assign(master));
    }

    /** Matrices decay; norms and biases do not, even those that Funnel stores with a row for each head. */
    public boolean decays() {
        return master.shape().length > 1 && !name().endsWith("bias");
    }

    public boolean trainable() {
        return trainable;
    }

    void setTrainable(boolean wanted) {
        trainable = learned && wanted;
        leaf.requireGradient(trainable);
    }

    /** Whether a stage can change it, by gradients or as a running statistic. */
    boolean changes() {
        return trainable || !learned;
    }

    /** A tensor of this weight's shape, such as its gradient, cut into the parts that a checkpoint names. */
    public Map<String, Tensor> split(Tensor whole) {
        long rows = whole.shape()[0] / names.size();
        Map<String, Tensor> parts = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            parts.put(names.get(i), whole.narrow(i * rows, rows));
        }
        return parts;
    }
}
