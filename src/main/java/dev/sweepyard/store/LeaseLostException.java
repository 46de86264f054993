package dev.sweepyard.store;

/** The run is no longer this attempt's, so nothing more of it may be written. */
public final class LeaseLostException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LeaseLostException(Lease lease) {
        super("Attempt " + lease.attempt() + " no longer holds run " + lease.run());
    }
}
