package dev.sweepyard.train;

import dev.sweepyard.model.Pass;
import dev.sweepyard.tensor.Tensor;
import java.util.List;

/** What a stage trains on. */
public interface Objective {
    int rowCount();

    /** Whether these rows give a gradient. A batch that does not is skipped. */
    default boolean canLearnFrom(List<Integer> rows) {
        return true;
    }

    /** The mean loss of these rows, as a scalar. */
    Tensor loss(List<Integer> rows, Pass pass);

    /** Called at each evaluation point. Returns false to end the stage. */
    boolean evaluate(Progress progress);
}
