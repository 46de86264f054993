package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * What a trial has shown of its point.
 *
 * @param point may lack parameters, or hold values outside the space, if the space has changed since
 * @param merit the score on a scale where higher is better; NaN unless the trial finished or was stopped
 */
public record Observation(Map<String, JsonNode> point, Outcome outcome, double merit) {
    /** How far the trial came. */
    public enum Outcome {
        FINISHED,
        /** Ended early for lagging behind others. Its merit is its best until then. */
        STOPPED,
        /** Diverged, or failed in another way. */
        FAILED,
        RUNNING
    }
}
