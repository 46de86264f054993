package dev.sweepyard.store;

import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.Row;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The parts of errands, as workers take them. Any try at a part gives its result, so the first to end counts. */
@ApplicationScoped
@Transactional
public class ErrandLeases {
    private static final int MAX_TRIES = 5;

    /** A part in a worker's hands. */
    public record Part(long errand, int position, int tries, Errands.Kind kind, Target target, List<Row> rows) {}

    private final Sql sql;
    private final Duration period;

    ErrandLeases(Sql sql, ServerConfig config) {
        this.sql = sql;
        this.period = config.lease();
    }

    /** A worker that is training takes a file's part or an export only if no worker is free of runs. */
    public Optional<Part> take(String worker, boolean quick) {
        sql.abortIfIdleFor(period);
        Optional<Part> taken = sql.first(Part.class, """
                update errand_part taken set worker_id = ?, tries = tries + 1, lease_until = now() + ?::interval
                from errand
                where id = errand_id and (errand_id, position) = (
                    select errand_id, position from errand_part p join errand e on e.id = p.errand_id
                    where result is null and error is null and (kind = 'rows') = ?
                    and (lease_until <= now() or tries = 0 and worker_id = ?)
                    and (kind = 'rows' or not exists (select from attempt where active and worker_id = ?)
                         or not exists (select from worker w where alive_until > now()
                                        and not exists (select from attempt a where a.active and a.worker_id = w.id)))
                    order by position, errand_id limit 1 for update of p skip locked)
                returning errand_id as errand, position, tries, kind, target, rows
                """, worker, period, quick, worker, worker);
        if (taken.isPresent() && taken.get().tries() > MAX_TRIES) {
            fail(taken.get(), "It lost " + MAX_TRIES + " workers. It may crash them, or use up their memory.");
            return Optional.empty();
        }
        return taken;
    }

    /** Returns false if the part is no longer wanted from this try. */
    public boolean renew(Part part) {
        return lease(part, period, 0);
    }

    /** Gives it back without holding that against it. */
    public void release(Part part) {
        lease(part, Duration.ZERO, -1);
    }

    /** For a cause that another try may not meet. */
    public void retryOrFail(Part part, String error) {
        if (part.tries() < MAX_TRIES) {
            lease(part, Duration.ofSeconds(part.tries() - 1L), 0);
        } else {
            fail(part, error);
        }
    }

    public void fail(Part part, String error) {
        sql.update("update errand set error = coalesce(error, ?) where id = ?", error, part.errand());
    }

    public void finish(Part part, Errands.Result result) {
        // The errand's row first, as deleting it locks them in that order.
        sql.update(
                "update errand set expires_at = now() + ?::interval where id = ?",
                part.kind().life(),
                part.errand());
        sql.update(
                "update errand_part set result = ?, rows = '[]' where errand_id = ? and position = ? and result is null",
                result,
                part.errand(),
                part.position());
    }

    private boolean lease(Part part, Duration time, int moreTries) {
        return sql.update("""
                update errand_part set lease_until = now() + ?::interval, tries = tries + ?
                where errand_id = ? and position = ? and tries = ? and result is null
                and (select error is null from errand where id = errand_id)
                """, time, moreTries, part.errand(), part.position(), part.tries()) == 1;
    }
}
