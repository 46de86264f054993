package dev.sweepyard.worker;

import dev.sweepyard.store.Lease;
import dev.sweepyard.store.LeaseLostException;

/** A run in this worker's hands, shared between the training thread and the heartbeat. */
final class Job {
    private final Lease lease;
    private volatile String activity = "starting";
    private volatile boolean cancelled;

    Job(Lease lease) {
        this.lease = lease;
    }

    Lease lease() {
        return lease;
    }

    String activity() {
        return activity;
    }

    /** Says what the job is doing now, for the progress display. */
    void doing(String what) {
        checkWanted();
        activity = what;
    }

    void cancel() {
        cancelled = true;
    }

    void checkWanted() {
        if (cancelled) {
            throw new LeaseLostException(lease);
        }
    }
}
