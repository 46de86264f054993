package dev.sweepyard.store;

import dev.sweepyard.recipe.RunReference;
import dev.sweepyard.recipe.Submission;
import java.util.List;
import java.util.Map;

/**
 * What predicts, or is exported: an ensemble, a trial, a run or its TAPT stage.
 *
 * @param members their weights sum to 1
 */
public record Target(String name, Submission submission, List<Member> members, Map<String, Double> metrics) {
    public record Member(RunReference run, double weight) {}

    public boolean isTapt() {
        return members.get(0).run().tapt();
    }
}
