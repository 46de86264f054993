package dev.sweepyard.train;

/** The worker is being shut down, and its run should carry on elsewhere. */
public final class PreemptedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public PreemptedException() {
        super("The worker is shutting down");
    }
}
