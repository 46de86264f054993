package dev.sweepyard.train;

import java.nio.file.Path;

/** A stage as it stood between two steps: its tensors in a file, and its counters as JSON. */
public record Savepoint(Path tensors, String state) {}
