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
    static Board of(String metric, boolean maximize, List<Entry> trials) {
        List<String> varying =
                Variation.parameters(trials.stream().map(Entry::parameters).toList());
        List<Entry> scored =
                trials.stream().filter(trial -> trial.score() != null).toList();
        double[] scores = scored.stream()
                .mapToDouble(trial -> Objects.requireNonNull(trial.score()))
                .toArray();
        return new Board(
                metric,
                maximize,
                varying,
                trials.stream().map(trial -> withOnly(varying, trial)).toList(),
                Influence.of(varying, scored.stream().map(Entry::parameters).toList(), scores, maximize));
    }

    private static Entry withOnly(List<String> parameters, Entry trial) {
        return new Entry(
                trial.id(),
                trial.name(),
                trial.rank(),
                trial.state(),
                trial.reason(),
                trial.score(),
                trial.scoreSd(),
                trial.metrics(),
                Maps.filterKeys(trial.parameters(), parameters::contains),
                trial.run(),
                trial.started(),
                trial.ended());
    }
}
