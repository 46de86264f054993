package dev.sweepyard.sweep;

import com.google.common.collect.ImmutableList;
import dev.sweepyard.ensemble.Weighting;
import dev.sweepyard.recipe.ValueType;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How trials become an ensemble.
 *
 * @param method a name in {@link Weighting#METHODS}, or {@link #GIVEN}
 * @param members the trials to use, by name or id; empty for the best {@code topK}
 * @param round the decimals of a submission file; null for all
 */
public record EnsembleRule(
        int topK,
        String method,
        List<Member> members,
        @Nullable Integer round) {
    public static final String GIVEN = "given";
    public static final int MAX_MEMBERS = 100;
    static final ValueType<String> METHOD = ValueType.oneOf(
            Stream.concat(Weighting.METHODS.keySet().stream(), Stream.of(GIVEN)).toList());
    static final EnsembleRule DEFAULT = new EnsembleRule(5, "weighted", List.of(), null);
    static final ImmutableList<String> KEYS = ImmutableList.of("top_k", "method", "members", "round");

    /** A chosen trial. Its weight is null unless the method is {@code given}. */
    public record Member(String trial, @Nullable Double weight) {}

    /** For a sweep that was cut short: without the members that never ran. If that is all of them, its best trials stand in. */
    public EnsembleRule among(Set<String> trials) {
        List<Member> present = members.stream()
                .filter(member -> trials.contains(member.trial()))
                .toList();
        return new EnsembleRule(
                topK, present.isEmpty() && method.equals(GIVEN) ? DEFAULT.method() : method, present, round);
    }

    static EnsembleRule parse(Field section) {
        List<Member> members =
                section.find("members").map(EnsembleRule::members).orElse(List.of());
        long weighted =
                members.stream().filter(member -> member.weight() != null).count();
        String method = section.find("method", METHOD).orElse(weighted > 0 ? GIVEN : DEFAULT.method());
        if (method.equals(GIVEN) ? weighted == 0 || weighted < members.size() : weighted > 0) {
            throw section.error("give a weight to every member, or to none and name a 'method' that finds them.");
        }
        if (!members.isEmpty() && section.find("top_k").isPresent()) {
            throw section.error("'top_k' and 'members' both choose the trials. Keep one.");
        }
        return new EnsembleRule(
                section.find("top_k", ValueType.whole(1, MAX_MEMBERS))
                        .orElse(members.isEmpty() ? DEFAULT.topK() : members.size()),
                method,
                members,
                section.find("round", ValueType.whole(0, 10)).orElse(null));
    }

    private static List<Member> members(Field field) {
        List<Member> members = field.json().isObject()
                ? field.entries().entrySet().stream()
                        .map(entry ->
                                new Member(entry.getKey(), entry.getValue().as(ValueType.POSITIVE)))
                        .toList()
                : field.items().stream()
                        .map(item -> new Member(item.name(), null))
                        .toList();
        if (members.size() > MAX_MEMBERS) {
            throw field.error("an ensemble has at most " + MAX_MEMBERS + " members.");
        }
        return members;
    }
}
