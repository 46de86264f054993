package dev.sweepyard.store;

import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.Precision;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The queue of runs, and their outcomes. */
@ApplicationScoped
@Transactional
public class Runs {
    private static final int MAX_FAILURES = 3;
    private static final int MAX_LOSSES = 5;
    private static final String IN_SWEEP = "sweep_id = ?";
    private static final String OPEN = "select id from run r where state in ('queued', 'running') and ";
    /** Whether the trial of the run r can no longer get a score. */
    private static final String TRIAL_IS_LOST =
            "exists (select from run other where other.trial_id = r.trial_id and not other.restoring and other.state in ('failed', 'diverged', 'stopped'))";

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

    public void enqueue(Trial trial, RunSpec spec) {
        long run = sql.value(
                        Long.class,
                        "insert into run (trial_id, sweep_id, memory_needed, needs_bf16, model, fold, seed, state) values (?, ?, ?, ?, ?, ?, ?, 'queued') returning id",
                        trial.id,
                        trial.sweepId,
                        spec.memoryNeeded(),
                        spec.settings().get(TrainingParameters.PRECISION) == Precision.BF16,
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
    public void refuse(Trial trial, RunSpec spec, String reason) {
        sql.update(
                "insert into run (trial_id, sweep_id, model, seed, state, error) values (?, ?, ?, ?, 'failed', ?)",
                trial.id,
                trial.sweepId,
                spec.model(),
                spec.settings().get(TrainingParameters.SEED),
                reason);
    }

    /**
     * A run of the sweep that can start and fits the worker, for choice one of the model that the worker used last.
     * Emulating a 16-bit type is so slow that a run had better wait for a worker that has it, if one is alive.
     */
    public Optional<Long> nextRunnable(long sweep, Workers.Free worker) {
        return sql.value(Long.class, """
                select r.id from runnable_run r, worker w where r.sweep_id = ? and w.id = ?
                and fits(r.memory_needed, r.needs_bf16, w.memory, w.gpu, w.precision)
                and not exists (
                    select from trial t, worker other where t.id = r.trial_id and other.alive_until > now()
                    and emulates(t.parameters ->> 'precision', w.gpu, w.precision)
                    and not emulates(t.parameters ->> 'precision', other.gpu, other.precision)
                    and fits(r.memory_needed, r.needs_bf16, other.memory, other.gpu, other.precision))
                order by r.model ->> 'revision' is distinct from w.last_model, r.id limit 1
                """, sweep, worker.id());
    }

    public int count(long sweep, State open) {
        // The first test lets the partial index serve whatever the argument.
        return sql.value(
                        Integer.class,
                        "select count(*) from run where state in ('queued', 'running') and sweep_id = ? and state = ?",
                        sweep,
                        open)
                .orElseThrow();
    }

    public boolean isRestoring(long run) {
        return sql.value(Boolean.class, "select restoring from run where id = ?", run)
                .orElseThrow();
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

    /** Not those of an earlier space, which run again only if the search comes to their point. */
    public void requeueCancelled(Sweep sweep) {
        requeueCancelled(sweep, "revision >= ?", sweep.spaceRevision);
    }

    /** Returns whether a cancelled trial has this point. It then belongs to the present space. */
    public boolean revive(Sweep sweep, String fingerprint) {
        return sql.update(
                                "update trial set revision = ? where sweep_id = ? and fingerprint = ?",
                                sweep.revision,
                                sweep.id,
                                fingerprint)
                        > 0
                && requeueCancelled(sweep, "fingerprint = ?", fingerprint) > 0;
    }

    private int requeueCancelled(Sweep sweep, String trials, Object argument) {
        return sql.update(
                "update run r set state = 'queued' where state = 'cancelled' and trial_id in (select id from trial where sweep_id = ? and "
                        + trials + ") and not " + TRIAL_IS_LOST,
                sweep.id,
                argument);
    }

    /** With the runs that were cancelled for their sake, and not those whose values cannot work together. Returns how many. */
    public int requeueFailed(long sweep) {
        return sql.update("""
                update run r set state = 'queued', failures = 0, losses = 0, error = null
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

    /** A lost worker is most often a preempted one. Only a run that keeps losing them without getting on is taken for the cause. */
    public void loseWorker(long run) {
        sql.update(
                """
                update run set losses = losses + 1, state = case when losses + 1 < ? then 'queued' else 'failed' end,
                               error = case when losses + 1 < ? then error else ? end
                where id = ?
                """,
                MAX_LOSSES,
                MAX_LOSSES,
                "It lost " + MAX_LOSSES
                        + " workers in a row before it could save anything. It may crash them, or use up their memory.",
                run);
    }

    /** Puts a run back without holding that against it. */
    public void requeue(long run) {
        sql.update("update run set state = 'queued' where id = ?", run);
    }
}
