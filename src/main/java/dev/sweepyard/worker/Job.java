package dev.sweepyard.worker;

import dev.sweepyard.store.Lease;
import dev.sweepyard.store.LeaseLostException;
import dev.sweepyard.tensor.Torch;

/** A run in this worker's hands, shared between the training thread and the heartbeat. */
final class Job {
    private final Lease lease;
    private volatile String activity = "starting";
    private volatile boolean cancelled;
    private volatile int workersOnMachine;
    private int coresSharedBy;

    Job(Lease lease, int workersOnMachine) {
        this.workersOnMachine = workersOnMachine;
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

    void sharesMachineWith(int workers) {
        workersOnMachine = workers;
    }

    /** On the training thread, between batches: workers come and go during a run that may last hours. */
    void takeShareOfCores() {
        if (coresSharedBy != workersOnMachine) {
            coresSharedBy = workersOnMachine;
            Torch.shareCores(coresSharedBy);
        }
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
