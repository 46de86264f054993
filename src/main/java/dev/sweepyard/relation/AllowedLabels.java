package dev.sweepyard.relation;

import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.Mention;
import dev.sweepyard.recipe.RelationDefinition;
import dev.sweepyard.recipe.RelationInput;
import dev.sweepyard.recipe.RelationLabels;
import dev.sweepyard.recipe.Settings;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which labels a row may get, by the type-pair constraint and the subject-type filter. */
final class AllowedLabels {
    private final Labels labels;
    private final boolean constrained;
    private final Function<Mention, Set<String>> filteredOut;
    private final Map<List<String>, BitSet> seenByTypes = new HashMap<>();

    AllowedLabels(Settings settings, Labels labels, List<List<String>> combinations) {
        this.labels = labels;
        this.constrained = settings.get(RelationDefinition.CONSTRAINT);
        this.filteredOut = settings.get(RelationDefinition.SUBJECT_FILTER)
                ? RelationLabels.contradicting(labels.names())
                : subject -> Set.of();
        combinations.forEach(seen -> seenByTypes
                .computeIfAbsent(seen.subList(0, 2), pair -> new BitSet())
                .set(labels.names().indexOf(seen.get(2))));
    }

    /** Each subject type, object type and label that occur together. */
    static List<List<String>> combinations(List<Row> train) {
        return train.stream()
                .map(row -> Stream.concat(types(RelationInput.of(row)).stream(), Stream.of(row.category()))
                        .toList())
                .distinct()
                .toList();
    }

    /** If the rules leave nothing, the negative label; without one, every label. */
    BitSet of(Row row) {
        RelationInput input = RelationInput.of(row);
        int count = labels.names().size();
        int negative = labels.negativeIndex();
        BitSet seen = seenByTypes.getOrDefault(types(input), new BitSet());
        Set<String> contradicting = filteredOut.apply(input.subject());
        BitSet allowed = new BitSet();
        IntStream.range(0, count)
                .filter(label -> !constrained || seen.get(label))
                .filter(label -> label == negative
                        || !contradicting.contains(labels.names().get(label)))
                .forEach(allowed::set);
        if (allowed.isEmpty()) {
            allowed.set(Math.max(0, negative), negative < 0 ? count : negative + 1);
        }
        return allowed;
    }

    private static List<String> types(RelationInput input) {
        return List.of(input.subject().type(), input.object().type());
    }
}
