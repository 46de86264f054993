package dev.sweepyard.ui;

import com.google.common.collect.Maps;
import dev.sweepyard.store.Boards.Entry;
import java.util.List;
import java.util.Objects;

/**
 * All of a sweep's trials, from which its page draws the leaderboard and the charts that filter each other.
 *
 * @param parameters those in which the trials differ. The trials have no others
 */
public record Board(
        String metric, boolean maximize, List<String> parameters, List<Entry> trials, List<Influence> influences) {
    static Board of(String metric, boolean maximize, List<Entry> entries) {
        List<Entry> whole = entries.stream()
                .map(trial -> trial.withParameters(Variation.withoutRepeats(trial.parameters())))
                .toList();
        List<String> varying =
                Variation.parameters(whole.stream().map(Entry::parameters).toList());
        List<Entry> scored =
                whole.stream().filter(trial -> trial.score() != null).toList();
        double[] scores = scored.stream()
                .mapToDouble(trial -> Objects.requireNonNull(trial.score()))
                .toArray();
        return new Board(
                metric,
                maximize,
                varying,
                whole.stream()
                        .map(trial -> trial.withParameters(Maps.filterKeys(trial.parameters(), varying::contains)))
                        .toList(),
                Influence.of(varying, scored.stream().map(Entry::parameters).toList(), scores, maximize));
    }
}
