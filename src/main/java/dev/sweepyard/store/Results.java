package dev.sweepyard.store;

import dev.sweepyard.store.Summaries.CurvePoint;
import dev.sweepyard.store.Summaries.EnsembleSummary;
import dev.sweepyard.store.Summaries.RunSummary;
import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.store.Summaries.SweepSummary;
import dev.sweepyard.store.Summaries.TrialSummary;
import dev.sweepyard.store.Summaries.WorkerSummary;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;

/** Reads results through the same views as SQL users, so that the API and SQL cannot disagree. */
@ApplicationScoped
@Transactional
public class Results {
    private static final String TRIALS = """
            select l.trial_id as id, l.*, array(select id from run where trial_id = l.trial_id order by id) as runs
            from results.leaderboard l where l.sweep_id = ?
            """;
    private static final String ENSEMBLES = """
            select e.ensemble_id as id, e.*,
                   array(select json_build_object('trial', m.trial_id, 'weight', m.weight) from results.ensemble_members m
                         where m.ensemble_id = e.ensemble_id order by m.weight desc, m.trial_id) as members
            from results.ensembles e
            """;
    private static final String PROGRESS = """
            select s.sweep_id as id, s.name, s.state, s.end_reason, s.planned_trials, s.metric, totals.*,
                   (select format('a run needs %s%s, which no worker has', pg_size_pretty(r.memory_needed),
                                  case when r.needs_bf16 then ' and bf16' end)
                    from run r where r.sweep_id = s.sweep_id and r.state = 'queued'
                    and (select not bool_or(fits(r.memory_needed, r.needs_bf16, w.memory, w.gpu, w.precision))
                         from worker w where alive_until > now()) limit 1) as unfit,
                   (select coalesce(sum(share), 0)
                    from (select avg(case when r.state not in ('queued', 'running') or st.checkpoint is not null then 1
                                          else coalesce(st.step::float / nullif(st.steps, 0), 0) end) as share
                          from run r join run_stage rs on rs.run_id = r.id left join stage st on st.id = rs.stage_id
                          where r.trial_id in (select trial_id from run
                                               where sweep_id = s.sweep_id and state in ('queued', 'running'))
                          and rs.kind <> 'decoding' -- it is brief beside training
                          group by r.trial_id) open_trials) as partial_trials,
                   array(select json_build_object('trial', r.trial_id, 'run', r.id, 'activity', a.activity,
                                                  'stage', coalesce(rs.position, 0),
                                                  'step', coalesce(st.step, 0), 'steps', coalesce(st.steps, 0))
                         from attempt a join run r on r.id = a.run_id
                         left join stage st on st.attempt_id = a.id and st.checkpoint is null
                         left join run_stage rs on rs.run_id = r.id and rs.stage_id = st.id
                         where a.active and r.sweep_id = s.sweep_id order by r.trial_id, r.id) as running
            from results.sweeps s,
                 lateral (select count(*) filter (where state not in ('queued', 'running')) as ended_trials,
                                 case s.goal when 'maximize' then max(score) else min(score) end as best_score
                          from trial_outcome where sweep_id = s.sweep_id) totals
            """;

    private final Sql sql;

    Results(Sql sql) {
        this.sql = sql;
    }

    public SweepSummary summary(Sweep sweep) {
        return new SweepSummary(
                sweep.id,
                sweep.name,
                sweep.state,
                sweep.endReason,
                sweep.error,
                sweep.metric,
                sql.list(TrialSummary.class, TRIALS + "order by l.rank, l.trial_id", sweep.id),
                Ensemble.ofSweep(sweep.id).map(this::ensemble).orElse(null));
    }

    public SweepProgress progress(String sweep) {
        return sql.first(SweepProgress.class, PROGRESS + "where s.sweep_id = ?", Sweep.named(sweep).id)
                .orElseThrow();
    }

    public List<SweepProgress> sweeps(Page page) {
        return sql.list(SweepProgress.class, PROGRESS + "order by s.sweep_id" + page.sql());
    }

    /** In the order in which they were made, which later trials do not disturb. */
    public List<TrialSummary> trials(String sweep, Page page) {
        return sql.list(TrialSummary.class, TRIALS + "order by l.trial_id" + page.sql(), Sweep.named(sweep).id);
    }

    public TrialSummary trial(long id) {
        return Trial.<Trial>findByIdOptional(id)
                .flatMap(trial -> sql.first(TrialSummary.class, TRIALS + "and l.trial_id = ?", trial.sweepId, id))
                .orElseThrow(() -> new NotFound("trial", id));
    }

    public RunSummary run(long id) {
        return sql.first(RunSummary.class, """
                select r.run_id as id, r.trial_id as trial, r.*,
                       array(select to_json(s) from results.stages s where s.run_id = r.run_id order by s.stage) as stages
                from results.runs r where r.run_id = ?
                """, id).orElseThrow(() -> new NotFound("run", id));
    }

    public List<CurvePoint> curves(long run) {
        return sql.list(
                CurvePoint.class,
                "select * from results.curves where run_id = ? order by stage, step, metric",
                run(run).id());
    }

    public EnsembleSummary ensemble(Ensemble ensemble) {
        return sql.first(EnsembleSummary.class, ENSEMBLES + "where e.ensemble_id = ?", ensemble.id)
                .orElseThrow();
    }

    public List<EnsembleSummary> ensembles(Page page) {
        return sql.list(EnsembleSummary.class, ENSEMBLES + "order by e.ensemble_id" + page.sql());
    }

    public List<WorkerSummary> workers() {
        return sql.list(
                WorkerSummary.class,
                "select worker_id as id, run_id as run, * from results.workers where alive order by started_at");
    }
}
