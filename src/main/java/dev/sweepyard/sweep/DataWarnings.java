package dev.sweepyard.sweep;

import com.google.common.collect.Maps;
import dev.sweepyard.data.Percent;
import dev.sweepyard.sweep.DataReport.Finding;
import dev.sweepyard.sweep.DataReport.Pair;
import dev.sweepyard.sweep.DataReport.Shift;
import dev.sweepyard.sweep.DataReport.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Picks out the findings of a data report that can move a score. Real data has a little of each, which does no harm. */
final class DataWarnings {
    private static final double HARMFUL_SHARE = 0.01;
    private static final double WASTEFUL_SHARE = 0.05;
    private static final double LARGE_SHIFT = 0.1;
    private static final double NO_ACCIDENT = 0.001;

    private DataWarnings() {}

    /** The first split is the one to learn from. */
    static List<String> of(List<Split> splits, List<Pair> pairs) {
        List<String> warnings = new ArrayList<>();
        for (Split split : splits) {
            if (split.repeated().share() >= WASTEFUL_SHARE) {
                warnings.add(rows(split.repeated(), split.name(), "repeat an earlier row")
                        + ", so they count more than once.");
            }
            if (split.conflicting().share() >= HARMFUL_SHARE) {
                warnings.add(rows(split.conflicting(), split.name(), "give an earlier row's input another label")
                        + ", so no model can be right about both.");
            }
            unseenTypes(split, splits.get(0), warnings);
        }
        for (Pair pair : pairs) {
            String flattered = ", so " + pair.split() + " scores will look better than those on new text.";
            if (pair.sameInput().share() >= HARMFUL_SHARE) {
                warnings.add(rows(pair.sameInput(), pair.split(), "are also in " + pair.against()) + flattered);
            } else if (pair.sameText().share() >= WASTEFUL_SHARE) {
                warnings.add(
                        rows(pair.sameText(), pair.split(), "have the text of a row in " + pair.against()) + flattered);
            }
            Shift shift = pair.labelShift();
            if (shift != null && shift.distance() >= LARGE_SHIFT && shift.chance() < NO_ACCIDENT) {
                warnings.add(
                        "The labels of %s are not spread like those of %s: '%s' is %s of its rows, against %s. What does best on one may not on the other."
                                .formatted(
                                        pair.split(),
                                        pair.against(),
                                        shift.label(),
                                        Percent.of(shift.share()),
                                        Percent.of(shift.shareAgainst())));
            }
        }
        return warnings;
    }

    private static void unseenTypes(Split split, Split train, List<String> warnings) {
        split.entityTypes().forEach((entity, counts) -> {
            Map<String, Integer> unseen = Maps.difference(
                            counts, train.entityTypes().getOrDefault(entity, Map.of()))
                    .entriesOnlyOnLeft();
            double share = unseen.values().stream().mapToDouble(count -> count).sum() / split.rows();
            if (share >= HARMFUL_SHARE) {
                warnings.add("In %s of the rows of %s, the %s has a type that none has in %s: %s."
                        .formatted(
                                Percent.of(share),
                                split.name(),
                                entity,
                                train.name(),
                                SweepData.some(unseen.keySet())));
            }
        });
    }

    private static String rows(Finding finding, String split, String what) {
        return "%s of the rows of %s %s (id %s%s)"
                .formatted(
                        Percent.of(finding.share()),
                        split,
                        what,
                        String.join(", ", finding.firstIds()),
                        finding.rows() > finding.firstIds().size() ? ", ..." : "");
    }
}
