package dev.sweepyard.store;

/** A worker's hold on a run. The attempt's id is the fencing token. */
public record Lease(long attempt, long run) {}
