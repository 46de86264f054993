package dev.sweepyard.store;

import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The queue of runs, and their outcomes. */
@ApplicationScoped
@Transactional
public class Runs {
    private static final int MAX_FAILURES = 3;
    private static final String IN_SWEEP = "trial_id in (select id from trial where sweep_id = ?)";
    private static final String OPEN = "select id from run r where state in ('queued', 'running') and ";
    /** Whether the trial of the run r can no longer get a score. */
    private static final String TRIAL_IS_LOST =
            "exists (select from run other where other.trial_id = r.trial_id and other.state in ('failed', 'diverged', 'stopped'))";

    /** Where a run stands. */
    public enum State {
        QUEUED,
        RUNNING,
        FINISHED,
        STOPPED,
        DIVERGED,
        CANCELLED,
        FAILED
    }

    private final Sql sql;

    Runs(Sql sql) {
        this.sql = sql;
    }

    public void enqueue(long trial, RunSpec spec) {
        long run = sql.value(
                        Long.class,
                        "insert into run (trial_id, model, fold, seed, state) values (?, ?, ?, ?, 'queued') returning id",
                        trial,
                        spec.model(),
                        spec.data().fold(),
                        spec.settings().get(TrainingParameters.SEED))
                .orElseThrow();
        List<RunSpec.Stage> stages = spec.stages();
        sql.batch(
                "insert into run_stage values (?, ?, ?, ?, ?)",
                stages.size(),
                i -> List.of(
                        run,
                        i + 1,
                        stages.get(i).key(),
                        stages.get(i).kind(),
                        stages.get(i).objective()));
    }

    /** Records a trial whose values cannot work together. */
    public void refuse(long trial, RunSpec spec, String reason) {
        sql.update(
                "insert into run (trial_id, model, seed, state, error) values (?, ?, ?, 'failed', ?)",
                trial,
                spec.model(),
                spec.settings().get(TrainingParameters.SEED),
                reason);
    }

    /**
     * A queued run of the sweep, for choice one of the given model. A run that needs a stage which another is about to compute is
     * passed over: it will find that stage finished.
     */
    public Optional<Long> nextRunnable(long sweep, @Nullable String modelRevision) {
        return sql.value(Long.class, """
                with claimed as materialized (
                    select theirs.key from attempt a join run_stage theirs using (run_id)
                    where a.active and not exists (select from stage s where s.key = theirs.key and s.reusable))
                select r.id from run r join trial t on t.id = r.trial_id
                where t.sweep_id = ? and r.state = 'queued'
                  and not exists (select from run_stage mine join claimed using (key) where mine.run_id = r.id)
                order by r.model ->> 'revision' is distinct from ?, r.id
                limit 1
                """, sweep, modelRevision);
    }

    /** A sweep's runs that are queued or running. */
    public List<Long> open(long sweep) {
        return sql.values(Long.class, OPEN + IN_SWEEP, sweep);
    }

    public List<Long> openOfUnstartedTrials(long sweep) {
        return sql.values(
                Long.class,
                OPEN + IN_SWEEP
                        + " and not exists (select from attempt a join run other on other.id = a.run_id where other.trial_id = r.trial_id)",
                sweep);
    }

    /** A trial has a score only if all its runs finish, so once one cannot, the others need not. */
    public List<Long> openOfLostTrials() {
        return sql.values(Long.class, OPEN + TRIAL_IS_LOST);
    }

    public void requeueCancelled(long sweep) {
        sql.update(
                "update run r set state = 'queued' where state = 'cancelled' and " + IN_SWEEP + " and not "
                        + TRIAL_IS_LOST,
                sweep);
    }

    /** With the runs that were cancelled for their sake, and not those whose values cannot work together. Returns how many. */
    public int requeueFailed(long sweep) {
        return sql.update("""
                update run r set state = 'queued', failures = 0, error = null
                where state in ('failed', 'cancelled') and exists (select from run_stage where run_id = r.id)
                and trial_id in (select trial_id from trial_outcome where sweep_id = ? and state = 'failed')
                """, sweep);
    }

    public RunSpec spec(long run) {
        record Stored(
                String task, Settings settings, PinnedModel model, DataPlan data, String metric, int fold, int seed) {}
        Stored stored = sql.first(Stored.class, """
                select s.task, t.parameters as settings, r.model, s.data, s.metric, r.fold, r.seed
                from run r join trial t on t.id = r.trial_id join sweep s on s.id = t.sweep_id
                where r.id = ?
                """, run).orElseThrow();
        return new RunSpec(stored.task(), stored.settings(), stored.model(), stored.data(), stored.metric())
                .on(stored.fold(), stored.seed());
    }

    public void finish(long run, int bestStage, Map<String, Double> metrics) {
        sql.update(
                "update run set state = 'finished', error = null, best_stage = ?, metrics = ? where id = ?",
                bestStage,
                metrics,
                run);
    }

    /** The metrics are those of its best evaluation so far. */
    public void stop(long run, String reason, Map<String, Double> metrics) {
        sql.update(
                "update run set state = 'stopped', error = null, stop_reason = ?, metrics = ? where id = ?",
                reason,
                metrics,
                run);
    }

    /** Ends a run for a cause that another try would meet again. */
    public void end(long run, State state, String error) {
        sql.update("update run set state = ?, error = ? where id = ?", state, error, run);
    }

    public void retryOrFail(long run, String error) {
        sql.update(
                "update run set failures = failures + 1, error = ?, state = case when failures + 1 < ? then 'queued' else 'failed' end where id = ?",
                error,
                MAX_FAILURES,
                run);
    }

    /** Puts a run back without holding that against it. */
    public void requeue(long run) {
        sql.update("update run set state = 'queued' where id = ?", run);
    }
}
