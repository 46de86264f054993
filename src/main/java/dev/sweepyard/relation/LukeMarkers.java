package dev.sweepyard.relation;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.sweepyard.model.TextSpan;
import dev.sweepyard.model.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The tokens that LUKE's tokenizer puts on both sides of the subject and of the object. They are in its vocabulary. */
final class LukeMarkers {
    private static final ImmutableList<String> TOKENS = ImmutableList.of("<ent>", "<ent2>");

    private LukeMarkers() {}

    /** Goes around any other markers. As in Transformers, the space before one of these tokens moves behind it. */
    static List<Piece> mark(List<Piece> pieces) {
        List<Piece> marked = new ArrayList<>();
        for (int index = 0; index < pieces.size(); index++) {
            Piece piece = pieces.get(index);
            boolean opens =
                    piece.role() > 0 && (index == 0 || pieces.get(index - 1).role() != piece.role());
            boolean closes = piece.role() > 0
                    && (index == pieces.size() - 1 || pieces.get(index + 1).role() != piece.role());
            if (opens) {
                boolean spaced = !piece.added() && takeSpace(marked);
                marked.add(token(piece.role(), Piece.Part.OPENING));
                marked.add(spaced ? piece.withText(" " + piece.text()) : piece);
            } else {
                marked.add(piece);
            }
            if (closes) {
                marked.add(token(piece.role(), Piece.Part.CLOSING));
            }
        }
        return marked.stream().filter(piece -> !piece.text().isEmpty()).toList();
    }

    /** The tokenizer's ids. If it lacks the tokens they are the table's last two rows, where LUKE's authors put them. */
    static Map<String, Integer> ids(Tokenizer tokenizer, int vocabulary) {
        return Maps.toMap(
                TOKENS,
                token -> tokenizer.split(token).stream()
                        .map(TextSpan::id)
                        .filter(id -> tokenizer.decode(id).contains(token))
                        .findFirst()
                        .orElse(vocabulary - TOKENS.size() + TOKENS.indexOf(token)));
    }

    private static boolean takeSpace(List<Piece> pieces) {
        if (pieces.isEmpty() || !pieces.get(pieces.size() - 1).text().endsWith(" ")) {
            return false;
        }
        Piece last = pieces.remove(pieces.size() - 1);
        pieces.add(last.withText(last.text().substring(0, last.text().length() - 1)));
        return true;
    }

    private static Piece token(int role, Piece.Part part) {
        return new Piece(TOKENS.get(role - 1), part, role, true);
    }
}
