package dev.sweepyard.store;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the dashboard shows of sweeps, runs and ensembles beside their {@link Summaries}. Times are Unix seconds. */
@ApplicationScoped
@Transactional
public class Boards {
    /** A sweep's setting and history. {@code mendable} says that a retry has something to try. */
    public record SweepFacts(
            long id,
            String task,
            String goal,
            double created,
            @Nullable Double ended,
            boolean cutShort,
            boolean mendable,
            @Nullable Long ensemble) {}

    /** A trial on the leaderboard. One that was stopped early has no rank, and the score of its best evaluation. */
    public record Entry(
            long id,
            @Nullable String name,
            @Nullable Integer rank,
            String state,
            @Nullable String reason,
            @Nullable Double score,
            @Nullable Double scoreSd,
            Map<String, Double> metrics,
            Map<String, JsonNode> parameters,
            long run,
            @Nullable Double started,
            @Nullable Double ended) {
        public Entry withParameters(Map<String, JsonNode> other) {
            return new Entry(id, name, rank, state, reason, score, scoreSd, metrics, other, run, started, ended);
        }
    }

    /** A run's place in its sweep, and the other runs of its trial. */
    public record RunFacts(
            long sweep,
            String sweepName,
            String metric,
            @Nullable String name,
            @Nullable Integer rank,
            boolean pinned,
            Map<String, JsonNode> parameters,
            @Nullable Double score,
            @Nullable Integer bestStage,
            @Nullable Double trainExamplesPerS,
            @Nullable Double started,
            @Nullable Double ended,
            List<Sibling> siblings) {}

    /** One of a trial's runs. */
    public record Sibling(long id, @Nullable Integer fold, int seed) {}

    /** An ensemble's member, scored by the ensemble's metric. */
    public record MemberFacts(
            long trial,
            @Nullable String name,
            long run,
            long sweep,
            String sweepName,
            String model,
            double weight,
            @Nullable Double score) {}

    /** An attempt that began. It has no end while it lasts. */
    public record Stint(
            String worker,
            String host,
            String device,
            String sweep,
            long trial,
            long run,
            String outcome,
            double started,
            @Nullable Double ended) {}

    private static final int MAX_STINTS = 2000;
    private static final String SWEEPS = """
            select s.id, s.task, case when s.maximize then 'maximize' else 'minimize' end as goal,
                   extract(epoch from s.created_at) as created, extract(epoch from s.ended_at) as ended,
                   s.ending is not null as cut_short,
                   exists (select from run r join run_stage rs on rs.run_id = r.id
                           where r.sweep_id = s.id and r.state = 'failed') as mendable,
                   (select id from ensemble where sweep_id = s.id and automatic) as ensemble
            from sweep s
            """;
    private static final String STINTS = """
            select w.id as worker, w.host, w.device, s.name as sweep, r.trial_id as trial, r.id as run,
                   case when a.state in ('finished', 'failed') and r.state in ('stopped', 'diverged') then r.state
                        else a.state end as outcome,
                   extract(epoch from a.started_at) as started,
                   case when not a.active
                        then extract(epoch from greatest(a.started_at, least(a.ended_at, a.lease_until))) end as ended
            from attempt a join worker w on w.id = a.worker_id join run r on r.id = a.run_id join sweep s on s.id = r.sweep_id
            where a.started_at is not null
            """;

    private final Sql sql;

    Boards(Sql sql) {
        this.sql = sql;
    }

    /** Newest first. */
    public List<SweepFacts> sweeps(Page page) {
        return sql.list(SweepFacts.class, SWEEPS + "order by s.id desc" + page.sql());
    }

    public SweepFacts sweep(long id) {
        return sql.first(SweepFacts.class, SWEEPS + "where s.id = ?", id).orElseThrow(() -> new NotFound("sweep", id));
    }

    public List<Entry> entries(long sweep) {
        return sql.list(Entry.class, """
                select l.trial_id as id, l.name, l.rank, l.state, coalesce(l.error, l.stop_reason) as reason, l.score_sd,
                       case when l.state = 'stopped' then runs.score else l.score end as score,
                       l.metrics, l.parameters, runs.run, runs.started, runs.ended
                from results.leaderboard l,
                     lateral (select min(run_id) as run, avg(score) as score, extract(epoch from min(started_at)) as started,
                                     case when l.state <> 'running' then extract(epoch from max(ended_at)) end as ended
                              from results.runs where trial_id = l.trial_id) runs
                where l.sweep_id = ? order by l.rank, l.trial_id
                """, sweep);
    }

    public RunFacts run(long id) {
        return sql.first(RunFacts.class, """
                select s.id as sweep, s.name as sweep_name, s.metric, t.name, t.pinned, t.parameters,
                       (select rank from results.leaderboard where sweep_id = s.id and trial_id = t.id) as rank,
                       r.score, r.best_stage, r.train_examples_per_s,
                       extract(epoch from r.started_at) as started, extract(epoch from r.ended_at) as ended,
                       array(select json_build_object('id', run_id, 'fold', fold, 'seed', seed)
                             from results.runs where trial_id = t.id order by run_id) as siblings
                from results.runs r join trial t on t.id = r.trial_id join sweep s on s.id = t.sweep_id
                where r.run_id = ?
                """, id).orElseThrow(() -> new NotFound("run", id));
    }

    public long firstRun(long trial) {
        return sql.value(Long.class, "select id from run where trial_id = ? order by id limit 1", trial)
                .orElseThrow(() -> new NotFound("trial", trial));
    }

    /** Newest first. */
    public List<Long> ensembles(Page page) {
        return sql.values(Long.class, "select id from ensemble order by id desc" + page.sql());
    }

    public List<MemberFacts> members(long ensemble) {
        return sql.list(MemberFacts.class, """
                select m.trial_id as trial, t.name, t.sweep_id as sweep, s.name as sweep_name, m.weight,
                       (select min(id) from run where trial_id = m.trial_id) as run,
                       t.parameters ->> 'model_name' as model, (t.metrics ->> e.metric)::double precision as score
                from results.ensemble_members m join results.ensembles e using (ensemble_id)
                join trial_outcome t using (trial_id) join sweep s on s.id = t.sweep_id
                where m.ensemble_id = ? order by m.weight desc, m.trial_id
                """, ensemble);
    }

    /** The latest, of one sweep or of all. */
    public List<Stint> stints(@Nullable Long sweep) {
        String latest = " order by a.id desc limit " + MAX_STINTS;
        return sweep == null
                ? sql.list(Stint.class, STINTS + latest)
                : sql.list(Stint.class, STINTS + "and r.sweep_id = ?" + latest, sweep);
    }
}
