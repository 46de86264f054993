package dev.sweepyard.store;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.recipe.Settings;
import dev.sweepyard.search.Observation;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the coordinator asks of a sweep's trials so far. */
@ApplicationScoped
@Transactional
public class Standings {

    /** A trial with its score. */
    public record Scored(long trial, double score) {}

    private final Sql sql;

    Standings(Sql sql) {
        this.sql = sql;
    }

    /** How long at least one of its runs has been under way. A lost attempt ends with its lease. */
    public Duration busyTime(long sweep) {
        return Duration.ofMillis(sql.value(Long.class, """
                select coalesce(1000 * extract(epoch from sum(upper(stretch) - lower(stretch))), 0)::bigint
                from unnest((select range_agg(tstzrange(a.started_at, greatest(a.started_at, least(a.ended_at, a.lease_until, now()))))
                             from attempt a join run r on r.id = a.run_id
                             where r.sweep_id = ? and a.started_at is not null)) stretch
                """, sweep).orElseThrow());
    }

    public Optional<Scored> best(Sweep sweep) {
        return sql.first(
                Scored.class,
                "select trial_id as trial, score from trial_outcome where sweep_id = ? and score is not null order by score * ? limit 1",
                sweep.id,
                sweep.maximize ? -1 : 1);
    }

    /** The first error, if the first trials that the user has not yet heard of have all ended in these states and none other has scored. */
    public Optional<String> failureOfFirst(Sweep sweep, int trials, String... states) {
        return sql.value(String.class, """
                select (array_agg(error order by trial_id))[1] from trial_outcome
                where trial_id = any (array(select id from trial where sweep_id = ? order by id offset ? limit ?))
                having count(*) filter (where state = any (?)) = ?
                """, sweep.id, sweep.forgivenTrials, trials, states, trials)
                .filter(error -> best(sweep).isEmpty());
    }

    /** Whether a trial has this point, other than one that was cancelled. */
    public boolean hasTried(long sweep, String fingerprint) {
        return sql.value(
                        Boolean.class,
                        "select o.state <> 'cancelled' from trial t join trial_outcome o on o.trial_id = t.id where t.sweep_id = ? and t.fingerprint = ?",
                        sweep,
                        fingerprint)
                .orElse(false);
    }

    /** Those of the sweeps that it starts from too, by its own metric. */
    public List<Observation> observations(Sweep sweep) {
        record Stored(
                Settings point, Runs.State state, @Nullable Double score) {}
        Long[] sweeps = Stream.concat(sweep.earlierSweeps().stream(), Stream.of(sweep.id))
                .toArray(Long[]::new);
        return sql.list(Stored.class, """
                select t.parameters || t.point as point, o.state,
                       (select avg((r.metrics ->> ?)::double precision) from run r where r.trial_id = t.id) as score
                from trial t join trial_outcome o on o.trial_id = t.id
                where t.sweep_id = any (?) and o.state <> 'cancelled' order by t.id
                """, sweep.metric, sweeps).stream()
                .map(trial -> {
                    Observation.Outcome outcome = switch (trial.state()) {
                        case QUEUED, RUNNING -> Observation.Outcome.RUNNING;
                        case FINISHED ->
                            trial.score() == null ? Observation.Outcome.FAILED : Observation.Outcome.FINISHED;
                        case STOPPED ->
                            trial.score() == null ? Observation.Outcome.FAILED : Observation.Outcome.STOPPED;
                        case DIVERGED, FAILED, CANCELLED -> Observation.Outcome.FAILED;
                    };
                    boolean scored = outcome == Observation.Outcome.FINISHED || outcome == Observation.Outcome.STOPPED;
                    return new Observation(
                            trial.point().values(),
                            outcome,
                            scored ? sweep.goal().merit(requireNonNull(trial.score())) : Double.NaN);
                })
                .toList();
    }
}
