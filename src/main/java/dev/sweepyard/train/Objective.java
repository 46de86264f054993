package dev.sweepyard.train;

import dev.sweepyard.model.Pass;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.Map;

/** What a stage trains on. */
public interface Objective {
    int rowCount();

    /** Whether these rows give a gradient. A batch that does not is skipped. */
    default boolean canLearnFrom(List<Integer> rows) {
        return true;
    }

    /** The pass that ends in the mean loss of these rows, as a scalar. */
    Forward loss(List<Integer> rows, Pass pass);

    /** Called at each evaluation point. Returns false to end the stage. It changes nothing unless it returns. */
    boolean evaluate(Progress progress);

    /** The finite numbers that a savepoint must keep. */
    Map<String, Double> counters();

    void restore(Map<String, Double> counters);

    /** Its own tensors, which a savepoint keeps and refills. */
    default Map<String, Tensor> tensors() {
        return Map.of();
    }
}
