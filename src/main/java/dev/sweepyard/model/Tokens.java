package dev.sweepyard.model;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.Architecture;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One encoded input, special tokens included.
 *
 * @param roles for each token, what part it plays for the task; 0 for none
 * @param anchors the positions that the task points a head to
 * @param entities for LUKE, the subject's and the object's tokens. The two entities have positions after the last token
 */
public record Tokens(int[] ids, int[] segments, int[] roles, int[] anchors, List<Range> entities) {
    /** Positions of tokens. The end is exclusive. */
    public record Range(int start, int end) {}

    public Tokens(int[] ids, int[] segments) {
        this(ids, segments, new int[ids.length], new int[0], List.of());
    }

    public int length() {
        return ids.length;
    }

    /** The position that stands for the whole input: the first, or the last if no other has seen all of it. */
    int summary(Architecture architecture) {
        if (ids.length == 0) {
            throw new BadInputException("A row has no text that the model's tokenizer makes a token of.");
        }
        return architecture.causal() ? ids.length - 1 : 0;
    }

    int[] entityPositions() {
        return IntStream.range(ids.length, ids.length + entities.size()).toArray();
    }
}
