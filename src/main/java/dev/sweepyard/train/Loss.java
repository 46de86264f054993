package dev.sweepyard.train;

import dev.sweepyard.tensor.Tensor;
import java.util.List;

/** A fine-tuning objective. */
public interface Loss {
    /** The head's outputs [batch, outputs] to a scalar. */
    Tensor of(Tensor outputs, List<Example> batch);

    default boolean canLearnFrom(List<Example> batch) {
        return true;
    }
}
