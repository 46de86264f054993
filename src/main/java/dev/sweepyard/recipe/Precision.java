package dev.sweepyard.recipe;

/** The type of matrix products. Weights, residuals and norms are always fp32. */
public enum Precision {
    AUTO,
    BF16,
    FP32
}
