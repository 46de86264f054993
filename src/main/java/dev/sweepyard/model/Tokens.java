package dev.sweepyard.model;

/**
 * One encoded input, special tokens included.
 *
 * @param roles for each token, what part it plays for the task; 0 for none
 * @param anchors the positions that the task points a head to
 */
public record Tokens(int[] ids, int[] segments, int[] roles, int[] anchors) {
    public Tokens(int[] ids, int[] segments) {
        this(ids, segments, new int[ids.length], new int[0]);
    }

    public int length() {
        return ids.length;
    }
}
