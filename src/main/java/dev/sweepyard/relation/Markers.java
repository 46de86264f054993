package dev.sweepyard.relation;

import dev.sweepyard.recipe.Mention;
import dev.sweepyard.recipe.RelationDefinition.MarkerStyle;
import dev.sweepyard.recipe.RelationInput;
import dev.sweepyard.relation.Piece.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** Writes the entity markers of each style into a sentence. */
final class Markers {
    private Markers() {}

    static List<Piece> mark(RelationInput input, MarkerStyle style) {
        List<Piece> pieces = new ArrayList<>();
        int done = 0;
        for (Mention mention : input.inOrder()) {
            pieces.add(new Piece(input.between(done, mention.start()), Part.CONTEXT, 0, false));
            pieces.addAll(around(input.word(mention), mention, mention.equals(input.subject()), style));
            done = mention.end();
        }
        pieces.add(new Piece(input.between(done, input.length()), Part.CONTEXT, 0, false));
        return pieces.stream().filter(piece -> !piece.text().isEmpty()).toList();
    }

    private static List<Piece> around(String word, Mention mention, boolean subject, MarkerStyle style) {
        int role = subject ? Piece.SUBJECT : Piece.OBJECT;
        String outer = subject ? "@" : "#";
        String inner = subject ? "*" : "^";
        String name = subject ? "SUBJ" : "OBJ";
        boolean typed = !mention.type().isEmpty();
        String typedName = typed ? name + "-" + mention.type() : name;
        Piece entity = new Piece(word, Part.WORD, role, false);
        BiFunction<String, String, List<Piece>> text = (opening, closing) -> List.of(
                new Piece(opening, Part.OPENING, role, false), entity, new Piece(closing, Part.CLOSING, role, false));
        BiFunction<String, String, List<Piece>> tokens = (form, tag) -> List.of(
                new Piece(form.formatted(tag), Part.OPENING, role, true),
                entity,
                new Piece(form.formatted("/" + tag), Part.CLOSING, role, true));
        return switch (style) {
            case NONE -> List.of(entity);
            case METHOD1 -> text.apply(outer + (typed ? inner + mention.type() + inner : ""), outer);
            case METHOD2 -> text.apply(outer + (typed ? inner + mention.typeName() + inner : ""), outer);
            case ENTITY_MASK -> List.of(new Piece("[" + typedName + "]", Part.WORD, role, true));
            case ENTITY_MARKER -> tokens.apply("[%s]", "E" + role);
            case ENTITY_MARKER_PUNCT -> text.apply(" " + outer + " ", " " + outer + " ");
            case TYPED_ENTITY_MARKER -> tokens.apply("[%s]", typedName);
            case TYPED_ENTITY_MARKER_PUNCT ->
                text.apply(
                        " " + outer + " " + (typed ? String.join(" ", inner, mention.typeName(), inner, "") : ""),
                        " " + outer + " ");
            case KLUE -> tokens.apply("<%s>", name.toLowerCase(Locale.ROOT));
        };
    }
}
