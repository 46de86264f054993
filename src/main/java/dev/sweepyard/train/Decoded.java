package dev.sweepyard.train;

import java.util.Map;
import java.util.Optional;

/**
 * Predictions after a task's adjustments, each [rows][outputs].
 *
 * @param validation cross-fitted, if anything was fitted on the validation labels
 * @param fittedValidation in that case, the validation rows under the fit to them all
 * @param fitted the values that were fitted, by name
 */
public record Decoded(
        double[][] validation, Optional<double[][]> fittedValidation, double[][] test, Map<String, Double> fitted) {}
