package dev.sweepyard.store;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;

/** Removes a sweep's rows. Stages that another sweep uses stay, as do data sets. */
@ApplicationScoped
@Transactional
public class Deletions {
    private static final String ENSEMBLES =
            "ensemble where (sweep_id = ? or id in (select ensemble_id from ensemble_member m join trial t on t.id = m.trial_id where t.sweep_id = ?))";

    private final Sql sql;

    Deletions(Sql sql) {
        this.sql = sql;
    }

    /** The ensembles that users have made of its trials. */
    public List<String> namedEnsembles(long sweep) {
        return sql.values(
                String.class, "select name from " + ENSEMBLES + " and not automatic order by id", sweep, sweep);
    }

    /** The other sweeps that have one of its runs as their model. */
    public List<Long> builtOn(long sweep) {
        return sql.values(
                Long.class,
                "select distinct b.sweep_id from base_run b join run r on r.id = b.run_id where r.sweep_id = ? and b.sweep_id <> r.sweep_id order by 1",
                sweep);
    }

    /** The collector then finds its files unreferenced. */
    public void delete(long sweep) {
        sql.update("delete from " + ENSEMBLES, sweep, sweep);
        sql.update("""
                delete from stage s
                where id in (select stage_id from run_stage rs join run r on r.id = rs.run_id where r.sweep_id = ?)
                and not exists (select from run_stage rs join run r on r.id = rs.run_id
                                where r.sweep_id <> ? and rs.key = s.key and (rs.stage_id = s.id or r.state in ('queued', 'running')))
                """, sweep, sweep);
        sql.update("delete from sweep where id = ?", sweep);
        // Its ensembles may have been what kept trials of other sweeps.
        sql.update("delete from tidy_sweep");
    }
}
