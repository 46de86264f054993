package dev.sweepyard.store;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.List;

/** Which artifacts exist, and which of them are still wanted. */
@ApplicationScoped
@Transactional
public class Retention {
    private final Sql sql;

    Retention(Sql sql) {
        this.sql = sql;
    }

    /** Comes before the write, so that a file is never unknown, however its writer ends. */
    public void expect(String artifact, Lease lease) {
        sql.update("insert into artifact values (?, ?) on conflict do nothing", artifact, lease.attempt());
    }

    /** As {@link #expect}, for a file that stays as long as its errand. */
    public void expectOfErrand(String artifact, long errand) {
        sql.update("insert into artifact (name, errand_id) values (?, ?) on conflict do nothing", artifact, errand);
    }

    public void forget(String artifact) {
        sql.update("delete from artifact where name = ?", artifact);
    }

    public void pin(long trial, boolean pinned) {
        if (sql.update("update trial set pinned = ? where id = ?", pinned, trial) == 0) {
            throw new NotFound("trial", trial);
        }
        sql.update("delete from tidy_sweep where sweep_id = (select sweep_id from trial where id = ?)", trial);
    }

    /** Marks the fine-tuning checkpoints that no run keeps as collected. A sweep that has ended is looked at once. */
    public void releaseUnkept() {
        sql.abortIfIdleFor(Duration.ofSeconds(30));
        sql.lock("retention");
        sql.update(
                "delete from tidy_sweep t using sweep s where s.id = t.sweep_id and t.ended_at is distinct from s.ended_at");
        for (long sweep :
                sql.values(Long.class, "select id from sweep where id not in (select sweep_id from tidy_sweep)")) {
            sql.update(
                    "insert into tidy_sweep select id, ended_at from sweep where id = ? and ended_at is not null",
                    sweep);
            sql.update("""
                    with kept as materialized (select trial_id from kept_trial where sweep_id = ?),
                    back as (delete from unkept_trial where trial_id in (select * from kept))
                    insert into unkept_trial select id from trial where sweep_id = ? and id not in (select * from kept)
                    on conflict do nothing
                    """, sweep, sweep);
        }
        sql.update("""
                update stage set collected = true where id in (
                    select id from stage s where checkpoint is not null and not collected and not exists (
                        select from run_stage rs join run r on r.id = rs.run_id
                        where rs.key = s.key and (
                            r.state in ('queued', 'running')
                            or rs.stage_id = s.id and (
                                rs.kind in ('tapt', 'decoding') and s.reusable
                                or (select pinned from trial where id = r.trial_id)
                                or r.id in (select run_id from base_run)
                                or not exists (select from unkept_trial u where u.trial_id = r.trial_id)
                                   and rs.kind <> 'first_pass' and (rs.position <= r.best_stage or rs.kind = 'decoding'
                                       or (select ended_at is null and shares_stages from sweep where id = r.sweep_id)))))
                    for update skip locked)
                """);
    }

    public List<String> unreferenced() {
        return sql.values(String.class, """
                select name from artifact f
                where not exists (select from stage s where s.checkpoint = f.name and not s.collected)
                and not exists (select from errand where id = f.errand_id)
                and (exists (select from stage s where s.checkpoint = f.name)
                     or not exists (select from attempt a where a.id = f.attempt_id and a.active))
                and not exists (select from stage s join run_stage rs on rs.stage_id = s.id join run r on r.id = rs.run_id
                                where s.savepoint = f.name and r.state in ('queued', 'running'))
                """);
    }

    /** A run that had finished keeps its results, also if it was cancelled or failed while it was run again. */
    public void abandonFailedRestores(long sweep) {
        sql.update("""
                with abandoned as (update run set state = 'finished', error = null
                                   where sweep_id = ? and restoring and state in ('cancelled', 'failed', 'diverged') returning id)
                update run_stage rs set stage_id = s.id from stage s
                where rs.run_id in (select id from abandoned) and s.key = rs.key and s.reusable
                """, sweep);
    }

    /** A run can take its results from a stage whose checkpoint is gone. Queues those that turn out to be worth keeping. */
    public int queueRestores(long sweep) {
        return sql.update("""
                update run r set state = 'queued', restoring = true
                where sweep_id = ? and state = 'finished' and not restoring
                and trial_id in (select trial_id from kept_trial where sweep_id = ? and earned)
                and exists (select from run_stage rs join stage s on s.id = rs.stage_id
                            where rs.run_id = r.id and rs.kind = 'fine_tuning' and rs.position <= r.best_stage and s.collected)
                """, sweep, sweep);
    }
}
