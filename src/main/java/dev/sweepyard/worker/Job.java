package dev.sweepyard.worker;

import dev.sweepyard.store.Lease;
import dev.sweepyard.store.LeaseLostException;
import dev.sweepyard.store.Outages;
import dev.sweepyard.tensor.Cores;
import dev.sweepyard.train.PreemptedException;
import java.time.Duration;

/** A run in this worker's hands, shared between the training thread and the heartbeat. */
final class Job {
    private final Lease lease;
    private volatile String activity = "starting";
    private volatile String evaluation = "";
    private volatile boolean cancelled;
    private volatile boolean leaving;
    private volatile long lastSignOfLife = System.nanoTime();
    private volatile int busyOnMachine;
    private int coresSharedBy;

    Job(Lease lease, int busyOnMachine) {
        this.busyOnMachine = busyOnMachine;
        this.lease = lease;
    }

    Lease lease() {
        return lease;
    }

    String activity() {
        return activity + evaluation;
    }

    /** Says what the job is doing now, for the progress display. Nothing is lost if it leaves here. */
    void doing(String what) {
        checkStaying();
        activity = what;
    }

    /** Adds to the activity until the last batch. */
    void evaluating(int batch, int batches) {
        evaluation = batch < batches ? "; evaluating " + batch + "/" + batches : "";
    }

    /** The workers among which the machine's cores are divided, this one included. */
    int busyOnMachine() {
        return busyOnMachine;
    }

    void sharesMachineWith(int workers) {
        busyOnMachine = workers;
    }

    /** On the training thread, between batches: its neighbours start and stop during a run that may last hours. */
    void takeShareOfCores() {
        if (coresSharedBy != busyOnMachine) {
            coresSharedBy = busyOnMachine;
            Cores.shareWith(coresSharedBy);
        }
    }

    void cancel() {
        cancelled = true;
    }

    /** Asks it to save itself and end. */
    void leave() {
        leaving = true;
    }

    void checkWanted() {
        lastSignOfLife = System.nanoTime();
        if (cancelled) {
            throw new LeaseLostException(lease);
        }
    }

    void checkStaying() {
        checkWanted();
        if (leaving) {
            throw new PreemptedException();
        }
    }

    /** How long ago the training thread last came by. */
    Duration silence() {
        return Duration.ofNanos(System.nanoTime() - lastSignOfLife);
    }

    /** Does some work on the database, however long that is away. */
    void persistently(Runnable work) {
        Outages.outlast(work, this::checkWanted);
    }
}
