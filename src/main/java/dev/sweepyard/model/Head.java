package dev.sweepyard.model;

import dev.sweepyard.tensor.Tensor;

/** What turns the encoder's states into a task's outputs. */
public interface Head {
    /** The slots whose states it reads. */
    default int[] slots(PackedBatch batch) {
        return batch.slots(input -> new int[] {0});
    }

    /** The states at those slots to [inputs, outputs]. */
    Tensor apply(PackedBatch batch, Tensor states, Pass pass);

    /** Its last layer. */
    Linear output();
}
