package dev.sweepyard.store;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;

/** The values with which runs reached the rungs of early stopping. */
@ApplicationScoped
@Transactional
public class Rungs {
    private final Sql sql;
    private final Leases leases;

    Rungs(Sql sql, Leases leases) {
        this.sql = sql;
        this.leases = leases;
    }

    public Sweep sweepOf(long run) {
        return Sweep.findById(sql.value(Long.class, "select sweep_id from run where id = ?", run)
                .orElseThrow());
    }

    public void record(Lease lease, int rung, double merit) {
        leases.fence(lease);
        sql.update(
                "insert into rung values (?, ?, ?) on conflict (run_id, epoch) do update set merit = excluded.merit",
                lease.run(),
                rung,
                merit);
    }

    /** The merits at a rung of this run and of the sweep's others on the same fold and repeat, unless they diverged. Runs that share their training count once. */
    public List<Double> merits(long run, int rung) {
        return sql.values(Double.class, """
                select distinct on (training_key(r.id)) g.merit
                from run mine join trial own on own.id = mine.trial_id
                join trial t on t.sweep_id = own.sweep_id
                join run r on r.trial_id = t.id and r.fold = mine.fold and r.state <> 'diverged'
                    and r.seed - (t.parameters ->> 'seed')::bigint = mine.seed - (own.parameters ->> 'seed')::bigint
                join rung g on g.run_id = r.id and g.epoch = ?
                where mine.id = ?
                """, rung, run);
    }

    /**
     * Not a hand-picked trial, not a run whose training another of the sweep has finished, and not the last that can still finish: on different folds, two trials can each be the
     * other's better. The lock holds until the caller has recorded its decision.
     */
    @Transactional(Transactional.TxType.MANDATORY)
    public boolean mayStop(long run) {
        sql.lock("early stopping");
        return sql.value(Boolean.class, """
                select own.name is null and not exists (
                    select from run_stage rs join run r on r.id = rs.run_id
                    where rs.key = training_key(mine.id) and r.sweep_id = mine.sweep_id and r.state = 'finished')
                and exists (
                    select from trial t where t.sweep_id = own.sweep_id and t.id <> own.id and not exists (
                        select from run r where r.trial_id = t.id and r.state not in ('queued', 'running', 'finished')))
                from run mine join trial own on own.id = mine.trial_id where mine.id = ?
                """, run).orElseThrow();
    }
}
