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
    private static final String OPEN_IN_SWEEP =
            "state in ('queued', 'running') and trial_id in (select id from trial where sweep_id = ?)";

    /** Where a run stands. */
    public enum State {
        QUEUED,
        RUNNING,
        FINISHED,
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
     * A queued run, for choice one of the given model. A run that needs a stage which another is about to compute is
     * passed over: it will find that stage finished.
     */
    public Optional<Long> nextRunnable(@Nullable String modelRevision) {
        return sql.value(Long.class, """
                with claimed as materialized (
                    select theirs.key from attempt a join run_stage theirs using (run_id)
                    where a.active and not exists (select from stage s where s.key = theirs.key and s.reusable))
                select r.id from run r
                where r.state = 'queued'
                  and not exists (select from run_stage mine join claimed using (key) where mine.run_id = r.id)
                order by r.model ->> 'revision' is distinct from ?, r.id
                limit 1
                """, modelRevision);
    }

    /** How many of a sweep's runs are queued or running. */
    public long countOpen(long sweep) {
        return sql.value(Long.class, "select count(*) from run where " + OPEN_IN_SWEEP, sweep)
                .orElseThrow();
    }

    public void cancelOpen(long sweep) {
        sql.update("update run set state = 'cancelled' where " + OPEN_IN_SWEEP, sweep);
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

    /** Ends a run for a cause that another try would meet again. */
    public void end(long run, State state, String error) {
        sql.update("update run set state = ?, error = ? where id = ?", state, error, run);
        spareSiblings(run);
    }

    public void retryOrFail(long run, String error) {
        sql.update(
                "update run set failures = failures + 1, error = ?, state = case when failures + 1 < ? then 'queued' else 'failed' end where id = ?",
                error,
                MAX_FAILURES,
                run);
        spareSiblings(run);
    }

    /** Puts a run back without holding that against it. */
    public void requeue(long run) {
        sql.update("update run set state = 'queued' where id = ?", run);
    }

    /** A trial has a score only if all its runs finish, so once one cannot, those that wait need not start. */
    private void spareSiblings(long run) {
        sql.update("""
                update run set state = 'cancelled' where id in (
                    select sibling.id from run sibling join run ended using (trial_id)
                    where ended.id = ? and ended.state <> 'queued' and sibling.state = 'queued'
                    for update of sibling skip locked)
                """, run);
    }
}
