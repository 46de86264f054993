package dev.sweepyard.reducer;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.store.Members.Candidate;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Chooses an ensemble's members. Trials that share their best checkpoint count once. */
final class Selection {
    private Selection() {}

    static List<Candidate> best(List<Candidate> trials, String metric, Goal goal, int count) {
        List<Candidate> ranked = distinct(trials.stream()
                .filter(trial -> Double.isFinite(trial.score(metric)))
                .sorted(goal.bestFirst(trial -> trial.score(metric)))
                .toList());
        if (ranked.isEmpty()) {
            String cause = trials.stream()
                    .map(Candidate::error)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .map(error -> " The first to fail: " + error)
                    .orElse("");
            throw new BadInputException("No trial has finished with a " + metric + "." + cause);
        }
        // A correlation of zero or less can only harm a blend. If no trial has more, the best one stands alone.
        long useful = ranked.stream()
                .filter(trial -> goal == Goal.MINIMIZE || trial.score(metric) > 0)
                .count();
        return ranked.subList(0, (int) Math.max(1, Math.min(count, useful)));
    }

    static List<Candidate> distinct(List<Candidate> trials) {
        Set<List<Long>> checkpoints = new HashSet<>();
        return trials.stream().filter(trial -> checkpoints.add(trial.stages())).toList();
    }
}
