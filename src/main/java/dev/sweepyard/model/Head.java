package dev.sweepyard.model;

import dev.sweepyard.tensor.Tensor;
import java.util.List;

/** What turns the encoder's states into a task's outputs. */
public interface Head {
    /** The positions whose states it reads. */
    int[] positions(Tokens input);

    /** The states at those positions, input by input, to [inputs, outputs]. */
    Tensor apply(List<Tokens> inputs, Tensor states, Pass pass);

    /** Its last layer. */
    Linear output();
}
