package dev.sweepyard.hub;

/** What a model's {@code config.json} shows that it cannot do. */
public enum Limitation {
    CANNOT_FILL_MASKS,
    NO_TOKEN_STATES
}
