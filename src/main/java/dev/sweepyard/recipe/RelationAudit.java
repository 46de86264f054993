package dev.sweepyard.recipe;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.sweepyard.data.Row;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds rows whose entity types are probably wrong. */
public final class RelationAudit {
    private static final Map<String, String> CONFUSED = Map.of("person", "organization", "organization", "person");

    private RelationAudit() {}

    static List<Suspect> suspects(List<Row> rows) {
        return Stream.concat(
                        labelConflicts(rows).stream()
                                .map(position -> new Suspect(position, "the subject's type contradicts the label")),
                        typeConflicts(rows).stream()
                                .map(position -> new Suspect(
                                        position, "an entity is typed PER here and ORG elsewhere, or the reverse")))
                .toList();
    }

    /** The positions of rows such as a {@code per:title} of an ORG. */
    public static List<Integer> labelConflicts(List<Row> rows) {
        Function<Mention, Set<String>> contradicting = RelationLabels.contradicting(
                rows.stream().map(Row::category).filter(Objects::nonNull).toList());
        return IntStream.range(0, rows.size())
                .boxed()
                .filter(i -> contradicting
                        .apply(RelationInput.of(rows.get(i)).subject())
                        .contains(Objects.toString(rows.get(i).category(), "")))
                .toList();
    }

    /** Of a word typed both ways only the rarer typing is suspect, or one slip would condemn all its other rows. */
    public static List<Integer> typeConflicts(List<Row> rows) {
        record Typing(String word, String type) {}
        List<List<Typing>> typings = rows.stream()
                .map(RelationInput::of)
                .map(input -> input.inOrder().stream()
                        .map(mention -> new Typing(input.word(mention), mention.typeName()))
                        .toList())
                .toList();
        Multiset<Typing> counts = HashMultiset.create(Iterables.concat(typings));
        return IntStream.range(0, rows.size())
                .boxed()
                .filter(i -> typings.get(i).stream()
                        .anyMatch(typing -> CONFUSED.containsKey(typing.type())
                                && counts.count(typing)
                                        <= counts.count(new Typing(
                                                typing.word(), requireNonNull(CONFUSED.get(typing.type()))))))
                .toList();
    }
}
