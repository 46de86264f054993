package dev.sweepyard.train;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Hears a stage's curve as it is made, and keeps its savepoints. */
public interface StageListener {
    void report(Progress progress, Map<String, Double> metrics);

    /** Called between batches. It throws if the work is no longer wanted. */
    void checkWanted();

    /** As {@link #checkWanted}, where the stage can also leave for a {@link PreemptedException}. */
    default void checkStaying() {
        checkWanted();
    }

    /** For the progress display, while the stage predicts. The two are equal once it is done. */
    default void evaluating(int batch, int batches) {}

    /** A line for the run's log. */
    default void note(String remark) {}

    /** Where an earlier attempt left the stage. */
    default Optional<Savepoint> savepoint() {
        return Optional.empty();
    }

    default boolean saveIsDue() {
        return false;
    }

    default void save(int step, String state, Consumer<Path> tensors) {}
}
