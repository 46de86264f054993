package dev.sweepyard.store;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Stages as they are computed, and as later runs find them. Every write is fenced. */
@ApplicationScoped
@Transactional
public class Stages {
    /** A stage with its checkpoint and that checkpoint's scores. */
    public record Finished(long id, String checkpoint, Map<String, Double> metrics) {}

    /** What a stage reported at one step. */
    public record Reported(int step, int steps, double epoch, Map<String, Double> metrics) {}

    private final Sql sql;
    private final Leases leases;

    Stages(Sql sql, Leases leases) {
        this.sql = sql;
        this.leases = leases;
    }

    public Optional<Finished> find(String key) {
        return sql.first(Finished.class, "select id, checkpoint, metrics from stage where key = ? and reusable", key);
    }

    public List<Reported> curve(long stage) {
        return sql.list(Reported.class, """
                select m.step, s.steps, m.epoch, json_object_agg(m.name, m.value) as metrics
                from metric m join stage s on s.id = m.stage_id where s.id = ? group by 1, 2, 3 order by 1
                """, stage);
    }

    /** Makes a stage the run's own, in place of what an earlier attempt left unfinished, so that no metric doubles. */
    public void link(Lease lease, int position, long stage) {
        leases.fence(lease);
        sql.update(
                "delete from stage where checkpoint is null and id = (select stage_id from run_stage where run_id = ? and position = ?)",
                lease.run(),
                position);
        sql.update("update run_stage set stage_id = ? where run_id = ? and position = ?", stage, lease.run(), position);
    }

    public long begin(Lease lease, int position, String key) {
        long stage = sql.value(
                        Long.class,
                        "insert into stage (key, attempt_id) values (?, ?) returning id",
                        key,
                        lease.attempt())
                .orElseThrow();
        link(lease, position, stage);
        return stage;
    }

    public void report(Lease lease, long stage, int step, int steps, double epoch, Map<String, Double> metrics) {
        leases.fence(lease);
        sql.update("update stage set step = ?, steps = ? where id = ?", step, steps, stage);
        sql.update(
                "insert into metric select ?, key, ?, ?, value::double precision from json_each_text(?) on conflict do nothing",
                stage,
                step,
                epoch,
                metrics);
    }

    public void finish(Lease lease, Finished stage, int bestStep, long timedExamples, double timedSeconds) {
        leases.fence(lease);
        // There is an earlier one only if its checkpoint was deleted. Its runs keep its results.
        sql.update(
                "update stage set reusable = false where reusable and key = (select key from stage where id = ?)",
                stage.id());
        sql.update(
                "update stage set checkpoint = ?, metrics = ?, best_step = ?, timed_examples = ?, timed_seconds = ?, reusable = true where id = ?",
                stage.checkpoint(),
                stage.metrics(),
                bestStep,
                timedExamples,
                timedSeconds,
                stage.id());
    }
}
