package dev.sweepyard.store;

/** A request that the present state of things does not allow. */
public final class Conflict extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Conflict(String message) {
        super(message);
    }
}
