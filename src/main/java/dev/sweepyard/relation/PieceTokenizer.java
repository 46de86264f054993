package dev.sweepyard.relation;

import dev.sweepyard.model.TextSpan;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.relation.Piece.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tokenises a marked sentence, and finds each token's piece by its offsets.
 *
 * @param addedIds gives the id of a new token
 * @param exactEdges whether no token may reach across an entity's edge
 */
record PieceTokenizer(Tokenizer tokenizer, ToIntFunction<String> addedIds, boolean exactEdges) {
    List<MarkedToken> tokenize(List<Piece> pieces) {
        List<MarkedToken> tokens = new ArrayList<>();
        int start = 0;
        for (int index = 0; index < pieces.size(); index++) {
            Piece piece = pieces.get(index);
            if (piece.added()) {
                tokens.addAll(text(pieces.subList(start, index)));
                tokens.add(MarkedToken.of(addedIds.applyAsInt(piece.text()), piece));
                start = index + 1;
            }
        }
        tokens.addAll(text(pieces.subList(start, pieces.size())));
        return tokens;
    }

    /** As one text, which is how the model knows its words. Piece by piece only if that blurs an entity. */
    private List<MarkedToken> text(List<Piece> pieces) {
        if (pieces.isEmpty()) {
            return List.of();
        }
        String text = pieces.stream().map(Piece::text).collect(Collectors.joining());
        int[] points = text.codePoints().toArray();
        int[] owners = IntStream.range(0, pieces.size())
                .flatMap(index -> IntStream.range(0, pieces.get(index).length()).map(point -> index))
                .toArray();
        List<MarkedToken> tokens = new ArrayList<>();
        boolean blurred = false;
        for (TextSpan span : tokenizer.split(text)) {
            Piece owner = pieces.get(owners[Math.min(span.start(), owners.length - 1)]);
            Piece first = null;
            boolean straddles = false;
            for (int point = span.start(); point < span.end(); point++) {
                if (!Character.isWhitespace(points[point])) {
                    Piece here = pieces.get(owners[point]);
                    straddles |= first != null && !here.equals(first);
                    owner = first == null || here.part().compareTo(owner.part()) < 0 ? here : owner;
                    first = first == null ? here : first;
                }
            }
            blurred |= exactEdges && straddles && owner.part() == Part.WORD;
            tokens.add(MarkedToken.of(span.id(), owner));
        }
        blurred |= pieces.stream()
                .anyMatch(piece -> piece.part() == Part.WORD
                        && tokens.stream()
                                .noneMatch(token -> token.part() == Part.WORD && token.role() == piece.role()));
        return blurred && pieces.size() > 1
                ? pieces.stream()
                        .flatMap(piece -> text(List.of(piece)).stream())
                        .toList()
                : tokens;
    }
}
