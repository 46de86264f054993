package dev.sweepyard.train;

import java.util.List;

/**
 * What a task took from its training rows, beside the weights, and needs again to predict without them.
 *
 * @param addedTokens tokens that the pretrained model lacks, in the order of their ids
 * @param combinations the combinations of inputs and label that occurred, where the task holds predictions to them
 */
public record TrainingFacts(List<String> addedTokens, int firstAddedId, List<List<String>> combinations) {
    public static final TrainingFacts NONE = new TrainingFacts(List.of(), 0, List.of());
}
