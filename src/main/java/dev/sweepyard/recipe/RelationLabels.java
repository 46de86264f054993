package dev.sweepyard.recipe;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.Spelling;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** The label set of a relation sweep, and what labels' prefixes say of their subjects. */
public final class RelationLabels {
    private static final String DEFAULT_NEGATIVE = "no_relation";
    private static final int MAX_LABELS = 1000;
    /** KLUE-RE's labels in the order of the competition's submission files. */
    private static final List<String> KLUE = List.of(
            DEFAULT_NEGATIVE,
            "org:top_members/employees",
            "org:members",
            "org:product",
            "per:title",
            "org:alternate_names",
            "per:employee_of",
            "org:place_of_headquarters",
            "per:product",
            "org:number_of_employees/members",
            "per:children",
            "per:place_of_residence",
            "per:alternate_names",
            "per:other_family",
            "per:colleagues",
            "per:origin",
            "per:siblings",
            "per:spouse",
            "org:founded",
            "org:political/religious_affiliation",
            "org:member_of",
            "per:parents",
            "org:dissolved",
            "per:schools_attended",
            "per:date_of_death",
            "per:date_of_birth",
            "per:place_of_birth",
            "per:place_of_death",
            "org:founded_by",
            "per:religion");

    private RelationLabels() {}

    /** The user's order; else KLUE's thirty if train has no others; else train's, sorted, with the negative one first. */
    static Labels of(List<Row> train, Labels written) {
        String negative = Objects.requireNonNullElse(written.negative(), DEFAULT_NEGATIVE);
        List<String> names = written.names();
        if (names.isEmpty()) {
            List<String> seen = train.stream()
                    .map(row -> requireNonNull(row.category()))
                    .distinct()
                    .sorted(Comparator.<String, Boolean>comparing(name -> !name.equals(negative))
                            .thenComparing(Comparator.naturalOrder()))
                    .toList();
            Map<String, String> folded = new HashMap<>();
            for (String name : seen) {
                String twin = folded.put(name.toLowerCase(Locale.ROOT), name);
                if (twin != null) {
                    throw new BadInputException("the labels '" + twin + "' and '" + name
                            + "' differ only in letter case. Spell them alike, or list both in data.labels.");
                }
            }
            names = KLUE.containsAll(seen) ? KLUE : seen;
        }
        if (names.size() > MAX_LABELS) {
            throw new BadInputException(
                    "there are %d different labels, and the limit is %d. Is 'label' the right column?"
                            .formatted(names.size(), MAX_LABELS));
        }
        if (written.negative() != null && !names.contains(negative)) {
            throw new BadInputException(
                    "negative_label '" + negative + "' is not one of the labels. " + Spelling.suggest(negative, names));
        }
        return new Labels(names, names.contains(negative) ? negative : null);
    }

    /** For a subject, the labels whose prefix names another kind of subject. None if no prefix names its own kind. */
    public static Function<Mention, Set<String>> contradicting(Collection<String> names) {
        List<String> prefixed =
                names.stream().filter(name -> name.indexOf(':') > 0).distinct().toList();
        Map<String, Set<String>> byType = new ConcurrentHashMap<>();
        return subject -> byType.computeIfAbsent(subject.type(), type -> {
            Set<String> others = prefixed.stream()
                    .filter(name -> !subject.isOfKind(StringUtils.substringBefore(name, ":")))
                    .collect(Collectors.toSet());
            return others.size() < prefixed.size() ? others : Set.of();
        });
    }
}
