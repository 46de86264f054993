package dev.sweepyard.recipe;

/** The type of matrix products. Weights, residuals and norms are always fp32. */
public enum Precision {
    AUTO,
    BF16,
    /** With a loss scale that keeps gradients within its narrow range. */
    SCALED_FP16,
    FP32
}
