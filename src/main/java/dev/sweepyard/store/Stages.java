package dev.sweepyard.store;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stages as they are computed, and as later runs find them. Every write is fenced. */
@ApplicationScoped
@Transactional
public class Stages {
    /** A stage with its checkpoint and that checkpoint's scores. */
    public record Finished(
            long id, String checkpoint, @Nullable Long checksum, boolean collected, Map<String, Double> metrics) {}

    /** A stage that is under way, as it was last saved. */
    public record Saved(long id, String savepoint, long checksum, int savepointStep, String savepointState) {}

    /** What a stage reported at one step. */
    public record Reported(int step, int steps, double epoch, Map<String, Double> metrics) {}

    private final Sql sql;
    private final Leases leases;

    Stages(Sql sql, Leases leases) {
        this.sql = sql;
        this.leases = leases;
    }

    public Optional<Finished> find(String key) {
        return sql.first(Finished.class, "select * from stage where key = ? and reusable", key);
    }

    public Optional<Saved> saved(long run, int position) {
        return sql.first(
                Saved.class,
                "select s.* from stage s join run_stage rs on rs.stage_id = s.id where rs.run_id = ? and rs.position = ? and s.savepoint is not null",
                run,
                position);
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

    /** Cuts the curve back to the savepoint. */
    public void takeOver(Lease lease, Saved stage) {
        leases.fence(lease);
        sql.update("update stage set attempt_id = ?, step = savepoint_step where id = ?", lease.attempt(), stage.id());
        sql.update("delete from metric where stage_id = ? and step > ?", stage.id(), stage.savepointStep());
    }

    public void report(Lease lease, long stage, int step, int steps, double epoch, Map<String, Double> metrics) {
        leases.fence(lease);
        sql.update("update stage set step = ?, steps = ? where id = ?", step, steps, stage);
        sql.update("""
                insert into metric select ?, key, ?, ?, value::double precision from json_each_text(?)
                on conflict (stage_id, name, step) do update set value = excluded.value
                """, stage, step, epoch, metrics);
    }

    public void save(Lease lease, Saved stage) {
        progressed(lease);
        sql.update(
                "update stage set savepoint = ?, checksum = ?, savepoint_step = ?, savepoint_state = ? where id = ?",
                stage.savepoint(),
                stage.checksum(),
                stage.savepointStep(),
                stage.savepointState(),
                stage.id());
    }

    /** Returns false if this is known already. */
    public boolean finish(Lease lease, Finished stage, int bestStep, long timedExamples, double timedSeconds) {
        progressed(lease);
        // There is an earlier one only if its checkpoint is gone. Its runs keep its results.
        sql.update(
                "update stage set reusable = false where reusable and id <> ? and key = (select key from stage where id = ?)",
                stage.id(),
                stage.id());
        return sql.update(
                        """
                update stage set checkpoint = ?, checksum = ?, metrics = ?, best_step = ?, timed_examples = ?, timed_seconds = ?,
                                 reusable = true, savepoint = null
                where id = ? and checkpoint is null
                """,
                        stage.checkpoint(),
                        stage.checksum(),
                        stage.metrics(),
                        bestStep,
                        timedExamples,
                        timedSeconds,
                        stage.id())
                == 1;
    }

    /** A run that gets on between the losses of its workers is not what kills them. */
    private void progressed(Lease lease) {
        leases.fence(lease);
        sql.update("update run set losses = 0 where id = ? and losses > 0", lease.run());
    }
}
