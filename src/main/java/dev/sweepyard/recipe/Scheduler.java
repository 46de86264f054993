package dev.sweepyard.recipe;

/** How the learning rate moves after its warm-up. */
public enum Scheduler {
    CONSTANT,
    LINEAR,
    STEP,
    EXPONENTIAL,
    COSINE,
    CYCLIC
}
