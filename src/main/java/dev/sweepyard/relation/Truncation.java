package dev.sweepyard.relation;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.relation.Piece.Part;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Shortens an input from wherever is farthest from both entities, and only then from the ends of the entities' words. */
final class Truncation {
    private Truncation() {}

    /** The positions to keep, ascending. The sentence starts at the given position. */
    static int[] keep(List<MarkedToken> tokens, int sentenceStart, int maxLength) {
        int count = tokens.size();
        if (count <= maxLength) {
            return IntStream.range(0, count).toArray();
        }
        int[] marked = IntStream.range(sentenceStart, count)
                .filter(position -> tokens.get(position).role() > 0)
                .toArray();
        int[] dispensability = new int[count];
        for (int position = 0; position < count; position++) {
            int here = position;
            MarkedToken token = tokens.get(position);
            if (token.part() == Part.CONTEXT) {
                dispensability[position] = count
                        + Arrays.stream(marked)
                                .map(other -> Math.abs(other - here))
                                .min()
                                .orElse(position);
            } else if (position > 0 && continuesWord(tokens.get(position - 1), token)) {
                dispensability[position] = dispensability[position - 1] + 1;
            }
        }
        long needed = Arrays.stream(dispensability).filter(rank -> rank == 0).count();
        if (needed > maxLength) {
            throw new BadInputException(
                    "max_length is " + maxLength + ", but the markers and one token of each entity take " + needed
                            + ". Raise it, up to the model's limit, or choose shorter markers.");
        }
        return IntStream.range(0, count)
                .boxed()
                .sorted(Comparator.comparingInt(position -> dispensability[position]))
                .limit(maxLength)
                .mapToInt(position -> position)
                .sorted()
                .toArray();
    }

    private static boolean continuesWord(MarkedToken previous, MarkedToken token) {
        return token.part() == Part.WORD && previous.part() == Part.WORD && previous.role() == token.role();
    }
}
