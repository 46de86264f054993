package dev.sweepyard.train;

import java.util.Map;

/**
 * What a stage hands on beside its checkpoint. Predictions are [rows][outputs], and empty after pretraining.
 *
 * @param step the step of that checkpoint
 */
public record StageResult(
        int step, Map<String, Double> metrics, double[][] validation, double[][] test, Throughput throughput) {}
