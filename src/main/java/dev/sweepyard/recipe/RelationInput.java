package dev.sweepyard.recipe;

import dev.sweepyard.data.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A sentence with the two entities whose relation is asked for. They do not overlap. */
public record RelationInput(String sentence, Mention subject, Mention object) {
    static final String SENTENCE = "sentence";
    static final String SUBJECT = "subject";
    static final String OBJECT = "object";

    public static RelationInput of(Row row) {
        Function<String, Mention> mention = role -> new Mention(
                Integer.parseInt(row.input(role + "_start")),
                Integer.parseInt(row.input(role + "_end")) + 1,
                row.input(role + "_type"));
        return new RelationInput(row.input(SENTENCE), mention.apply(SUBJECT), mention.apply(OBJECT));
    }

    /** As a row's inputs, which SQL users read: there the end is inclusive, as in their files. */
    public Map<String, String> inputs() {
        Map<String, String> inputs = new HashMap<>(Map.of(SENTENCE, sentence));
        Map.of(SUBJECT, subject, OBJECT, object)
                .forEach((role, mention) -> inputs.putAll(Map.of(
                        role,
                        word(mention),
                        role + "_start",
                        String.valueOf(mention.start()),
                        role + "_end",
                        String.valueOf(mention.end() - 1),
                        role + "_type",
                        mention.type())));
        return inputs;
    }

    public String word(Mention mention) {
        return between(mention.start(), mention.end());
    }

    public String between(int start, int end) {
        return sentence.substring(sentence.offsetByCodePoints(0, start), sentence.offsetByCodePoints(0, end));
    }

    public int length() {
        return sentence.codePointCount(0, sentence.length());
    }

    /** The two entities in the order in which they stand. */
    public List<Mention> inOrder() {
        return subject.start() < object.start() ? List.of(subject, object) : List.of(object, subject);
    }

    /** Rewrites each of the five stretches that the entities' edges make, and moves the offsets with them. */
    public RelationInput rewrite(BiFunction<Integer, Integer, String> stretch) {
        Mention first = inOrder().get(0);
        Mention second = inOrder().get(1);
        int[] edges = {0, first.start(), first.end(), second.start(), second.end(), length()};
        StringBuilder text = new StringBuilder();
        int[] moved = new int[edges.length];
        for (int i = 1; i < edges.length; i++) {
            text.append(stretch.apply(edges[i - 1], edges[i]));
            moved[i] = text.codePointCount(0, text.length());
        }
        Mention early = new Mention(moved[1], moved[2], first.type());
        Mention late = new Mention(moved[3], moved[4], second.type());
        return first.equals(subject)
                ? new RelationInput(text.toString(), early, late)
                : new RelationInput(text.toString(), late, early);
    }
}
