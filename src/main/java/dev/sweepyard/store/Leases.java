package dev.sweepyard.store;

import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.BadInputException;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Attempts at runs, each held for a time by the database's clock. */
@ApplicationScoped
@Transactional
public class Leases {
    private static final Duration OFFER = Duration.ofSeconds(10);
    private static final Duration SHORTEST_PERIOD = Duration.ofSeconds(5);

    /** How a worker ends its attempt. */
    public enum Ending {
        FINISHED,
        FAILED,
        RELEASED
    }

    private record Lapsed(long id, long runId, String workerId, boolean started) {}

    private final Sql sql;
    private final Runs runs;
    private final RunLog log;
    private final Duration period;

    Leases(Sql sql, Runs runs, RunLog log, ServerConfig config) {
        this.log = log;
        this.sql = sql;
        this.runs = runs;
        this.period = config.lease();
    }

    void checkPeriod(@Observes @Priority(1) StartupEvent event) {
        if (period.compareTo(SHORTEST_PERIOD) < 0) {
            throw new BadInputException("SWEEPYARD_LEASE must be at least " + SHORTEST_PERIOD.toSeconds()
                    + "s, or live workers would lose their runs.");
        }
    }

    /** Reserves the worker's slot, and the run's unfinished stages, from this moment. */
    public Lease offer(long run, String worker) {
        sql.update("update run set state = 'running' where id = ?", run);
        return sql.first(Lease.class, """
                insert into attempt (run_id, worker_id, state, lease_until) values (?, ?, 'offered', now() + ?::interval)
                returning id as attempt, run_id as run
                """, run, worker, OFFER).orElseThrow();
    }

    /** Takes up what is on offer to this worker. A message that comes twice or late finds nothing. */
    public Optional<Lease> start(String worker) {
        sql.abortIfIdleFor(period);
        return sql.first(Lease.class, """
                update attempt set state = 'running', started_at = now(), lease_until = now() + ?::interval
                where worker_id = ? and active and state = 'offered'
                returning id as attempt, run_id as run
                """, period, worker);
    }

    /** Returns false if the lease is lost. */
    public boolean renew(Lease lease, @Nullable String activity) {
        sql.abortIfIdleFor(period);
        return sql.update(
                        "update attempt set lease_until = clock_timestamp() + ?::interval, activity = coalesce(?, activity) where id = ? and state = 'running'",
                        period,
                        activity,
                        lease.attempt())
                == 1;
    }

    /**
     * Comes before every write of an attempt, in the same transaction: a paused worker can wake after its run was
     * given to another. The row stays locked, so the lease cannot expire before the write commits.
     */
    @Transactional(Transactional.TxType.MANDATORY)
    public void fence(Lease lease) {
        if (!renew(lease, null)) {
            throw new LeaseLostException(lease);
        }
    }

    public void end(Lease lease, Ending ending, @Nullable String error) {
        fence(lease);
        sql.update(
                "update attempt set state = ?, error = ?, ended_at = now() where id = ?",
                ending,
                error,
                lease.attempt());
    }

    /** Cancels those of these runs that are still open. Each worker learns of it at its next heartbeat or write. */
    public void cancel(List<Long> runIds) {
        if (!runIds.isEmpty()) {
            Object ids = runIds.toArray(Long[]::new);
            sql.update(
                    "update attempt set state = 'released', ended_at = now() where active and run_id = any (?)", ids);
            sql.update("update run set state = 'cancelled' where state in ('queued', 'running') and id = any (?)", ids);
        }
    }

    /** Takes back the runs of workers that have gone silent. */
    public void expire() {
        graceAfterOutage();
        // Skipping locked rows keeps a worker that froze inside a transaction from stopping the coordinator.
        List<Lapsed> lapsed = sql.list(Lapsed.class, """
                update attempt set state = case state when 'offered' then 'unclaimed' else 'lost' end, ended_at = now()
                where id in (select id from attempt where active and lease_until < now() for update skip locked)
                returning id, run_id, worker_id, started_at is not null as started
                """);
        for (Lapsed attempt : lapsed) {
            // Its next heartbeat, if there is one, brings it back.
            sql.update(
                    "update worker set alive_until = now() where id = (select id from worker where id = ? for no key update skip locked)",
                    attempt.workerId());
            if (attempt.started()) {
                runs.loseWorker(attempt.runId());
                log.write(attempt.runId(), attempt.id(), "its worker stopped answering");
            } else {
                runs.requeue(attempt.runId());
            }
        }
    }

    /** If no coordinator could look for a while, workers may not have been able to renew either. */
    private void graceAfterOutage() {
        sql.update("""
                update attempt set lease_until = now() + ?::interval
                where id in (select id from attempt where state = 'running' and active for update skip locked)
                  and (select at from pulse) < now() - ?::interval
                """, period, period.dividedBy(2));
        sql.update("update pulse set at = now()");
    }
}
