package dev.sweepyard.train;

/** The examples trained on after the third step, and the time that they took without evaluation. */
public record Throughput(long examples, double seconds) {}
