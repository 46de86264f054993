package dev.sweepyard.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.ensemble.Comparison;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the API answers with, and the command line reads. */
public final class Summaries {
    private Summaries() {}

    /** A sweep with its leaderboard. This is {@code summary.json}. */
    public record SweepSummary(
            long id,
            String sweep,
            String state,
            @Nullable String endReason,
            @Nullable String error,
            String metric,
            List<TrialSummary> trials,
            @Nullable EnsembleSummary ensemble) {}

    /** A trial with the mean scores of its runs' best checkpoints, and the standard deviation of the sweep's metric. */
    public record TrialSummary(
            long id,
            @Nullable String name,
            @Nullable Integer rank,
            String state,
            Map<String, JsonNode> parameters,
            Map<String, Double> metrics,
            @Nullable Double scoreSd,
            @Nullable Integer bestStage,
            @Nullable Double trainExamplesPerS,
            @Nullable String error,
            @Nullable String stopReason,
            boolean pinned,
            boolean collected,
            List<Long> runs) {}

    /** An ensemble. The comparison is by the named metric. */
    public record EnsembleSummary(
            long id,
            String name,
            String method,
            String metric,
            List<Member> members,
            Map<String, Double> metrics,
            Comparison comparison) {}

    /** A trial's share in an ensemble. */
    public record Member(long trial, double weight) {}

    /**
     * How far a sweep has come.
     *
     * @param plannedTrials null if its search has no end
     * @param partialTrials the sum over its open trials of the share of their training stages that is done
     * @param unfit says if a run fits none of the live workers
     */
    public record SweepProgress(
            long id,
            String name,
            String state,
            @Nullable String endReason,
            @Nullable Integer plannedTrials,
            int endedTrials,
            double partialTrials,
            String metric,
            @Nullable Double bestScore,
            @Nullable String unfit,
            List<Activity> running) {
        public boolean ended() {
            return !Set.of(Sweep.RUNNING, Sweep.PAUSED, Sweep.REDUCING).contains(state);
        }

        public String count() {
            return endedTrials + "/" + Objects.toString(plannedTrials, "∞");
        }
    }

    /** What a running trial is doing. The stage counts from 1; it and its steps are 0 before it has begun. */
    public record Activity(long trial, long run, String activity, int stage, int step, int steps) {}

    /** A run with its stages. */
    public record RunSummary(
            long id,
            long trial,
            @Nullable Integer fold,
            int seed,
            String state,
            @Nullable String error,
            @Nullable String stopReason,
            String model,
            String modelRevision,
            Map<String, Double> metrics,
            List<StageSummary> stages) {}

    /** A stage. It is reused if another run computed it. */
    public record StageSummary(
            int stage,
            String objective,
            boolean finished,
            boolean reused,
            @Nullable Integer bestStep,
            Map<String, Double> metrics,
            @Nullable Double trainExamplesPerS) {}

    /** One point of a learning curve. */
    public record CurvePoint(int stage, String metric, int step, double epoch, double value) {}

    /** A live worker, with the run that it holds. */
    public record WorkerSummary(
            String id,
            String host,
            String device,
            long memory,
            String precision,
            @Nullable String warning,
            @Nullable Long run) {}

    /** The answer to a submission. It is resumed if an earlier sweep goes on, in place of a new one. */
    public record Receipt(
            long id, String name, @Nullable Integer plannedTrials, boolean resumed, List<String> notices) {}
}
