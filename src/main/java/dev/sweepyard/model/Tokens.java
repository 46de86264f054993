package dev.sweepyard.model;

/** One encoded input: its token ids and their segment ids, special tokens included. */
public record Tokens(int[] ids, int[] segments) {
    public int length() {
        return ids.length;
    }
}
