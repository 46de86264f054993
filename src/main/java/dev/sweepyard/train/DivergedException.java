package dev.sweepyard.train;

/** The loss or the predictions are no longer finite. Trying again would give the same. */
public final class DivergedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DivergedException(int step) {
        super("Training diverged by step " + step + ". Lower the learning rate.");
    }

    public static void unlessFinite(double value, int step) {
        if (!Double.isFinite(value)) {
            throw new DivergedException(step);
        }
    }
}
