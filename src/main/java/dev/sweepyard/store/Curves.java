package dev.sweepyard.store;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;

/** Learning curves, thinned to what a chart can show. */
@ApplicationScoped
@Transactional
public class Curves {
    /**
     * One stage of a run, with how far it has come.
     *
     * @param metrics by name, [points][step, epoch, value]; a point is the mean of the values logged since the one before
     */
    public record StageCurves(
            long run, int stage, String objective, int steps, double epochs, Map<String, double[][]> metrics) {}

    private static final int POINTS_IN_A_STAGE = 250;

    private final Sql sql;

    Curves(Sql sql) {
        this.sql = sql;
    }

    /** With no metric named, all. Values that no axis could hold, such as NaN, are left out. */
    public List<StageCurves> of(List<Long> runs, List<String> metrics) {
        return sql.list(
                StageCurves.class,
                """
                select rs.run_id as run, rs.position as stage, rs.objective, last.step as steps, last.epoch as epochs,
                       (select coalesce(json_object_agg(name, points), '{}')
                        from (select name, array_agg(array[step, epoch, value] order by step) as points
                              from (select name, max(step) as step, max(epoch)::real as epoch, avg(value) as value
                                    from metric
                                    where stage_id = rs.stage_id and (? or name = any (?)) and abs(value) < 1e100
                                    group by name, step / (last.step / ? + 1)) thinned
                              group by name) named) as metrics
                from run_stage rs,
                     lateral (select step, epoch from metric where stage_id = rs.stage_id and name = 'train_loss'
                              order by step desc limit 1) last
                where rs.run_id = any (?) order by rs.run_id, rs.position
                """,
                metrics.isEmpty(),
                metrics.toArray(String[]::new),
                POINTS_IN_A_STAGE,
                runs.toArray(Long[]::new));
    }
}
