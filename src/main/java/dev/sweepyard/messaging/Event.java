package dev.sweepyard.messaging;

/** News on the events topic. It only wakes roles up: each then asks the database what there is to do. */
public enum Event {
    SWEEP_SUBMITTED,
    SWEEP_CHANGED,
    WORKER_JOINED,
    STAGE_FINISHED,
    ATTEMPT_ENDED,
    TRIALS_ENDED
}
