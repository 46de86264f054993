package dev.sweepyard.train;

import java.util.Map;

/** Hears a stage's curve as it is made. */
public interface StageListener {
    void report(Progress progress, Map<String, Double> metrics);

    /** Called between batches. It throws if the work is no longer wanted. */
    void checkWanted();
}
