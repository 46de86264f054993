package dev.sweepyard.train;

import dev.sweepyard.model.Head;

/** Turns a head's outputs [rows][outputs] into predictions. */
public interface Readout {
    Readout AS_THEY_ARE = outputs -> outputs;

    double[][] apply(double[][] outputs);

    /** Moves into the head whatever the next stage should start from, and returns what remains to be applied. */
    default Readout foldInto(Head head) {
        return this;
    }
}
