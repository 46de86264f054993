package dev.sweepyard.train;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a run's earlier stages offer to the making of its training rows.
 *
 * @param pretraining TAPT's checkpoint, if the run has one
 * @param firstPass the first pass's validation predictions, once it has run
 * @param checkWanted throws if the work is no longer wanted
 */
public record Groundwork(List<Path> pretraining, Supplier<double[][]> firstPass, Runnable checkWanted) {}
