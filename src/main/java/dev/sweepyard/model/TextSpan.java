package dev.sweepyard.model;

/** A token with the code points that it stands for. The end is exclusive. */
public record TextSpan(int id, int start, int end) {
    public boolean overlaps(int from, int to) {
        return start < to && from < end;
    }
}
