package dev.sweepyard.train;

/** Hears how far a prediction has come, before each batch and after the last. It ends the work by throwing. */
interface BatchListener {
    void reached(int batch, int batches);

    /** Keeps the stage informed, and runs one of its checks before each batch. */
    static BatchListener of(StageListener stage, Runnable check) {
        return (batch, batches) -> {
            stage.evaluating(batch, batches);
            if (batch < batches) {
                check.run();
            }
        };
    }
}
