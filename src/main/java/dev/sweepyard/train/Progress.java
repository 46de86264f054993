package dev.sweepyard.train;

/** How far a stage has come: the steps done, of how many, and the same in epochs. */
public record Progress(int step, int steps, double epoch) {}
