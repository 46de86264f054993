package dev.sweepyard.store;

import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.Precision;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The workers that are alive, and which of them are free. */
@ApplicationScoped
@Transactional
public class Workers {
    /**
     * What a worker advertises.
     *
     * @param precision what {@code precision: auto} means on it
     */
    public record Profile(
            String id,
            String host,
            String device,
            boolean gpu,
            long memory,
            Precision precision,
            @Nullable String warning,
            int partition) {}

    /** A worker with no job. */
    public record Free(String id, boolean gpu, long memory, Precision precision, int partition) {
        public boolean isLike(Free other) {
            return gpu == other.gpu && memory == other.memory && precision == other.precision;
        }
    }

    private final Sql sql;
    private final Duration period;

    Workers(Sql sql, ServerConfig config) {
        this.sql = sql;
        this.period = config.lease().dividedBy(2);
    }

    /** Also the heartbeat. */
    public void advertise(Profile worker) {
        sql.update(
                """
                insert into worker (id, host, device, gpu, memory, precision, warning, partition, alive_until)
                values (?, ?, ?, ?, ?, ?, ?, ?, now() + ?::interval)
                on conflict (id) do update set alive_until = excluded.alive_until
                """,
                worker.id(),
                worker.host(),
                worker.device(),
                worker.gpu(),
                worker.memory(),
                worker.precision(),
                worker.warning(),
                worker.partition(),
                period);
    }

    public void retire(String worker) {
        sql.update("update worker set alive_until = now() where id = ?", worker);
    }

    public void holds(String worker, PinnedModel model) {
        sql.update("update worker set last_model = ? where id = ?", model.revision(), worker);
    }

    /** Those heard from last come first, as they are the least likely to have just died. */
    public List<Free> free() {
        return sql.list(Free.class, """
                select * from worker w
                where alive_until > now() and not exists (select from attempt a where a.worker_id = w.id and a.active)
                order by alive_until desc
                """);
    }

    public void isWarmFor(String worker, Target target) {
        sql.update("update worker set warm_for = ? where id = ?", Json.fingerprint(target.members()), worker);
    }

    /** Every live worker, busy or not: first those that have the target loaded, then those that are not training. */
    public List<Free> byReadinessFor(Target target) {
        return sql.list(Free.class, """
                select * from worker w where alive_until > now()
                order by warm_for is distinct from ?, exists (select from attempt a where a.worker_id = w.id and a.active), id
                """, Json.fingerprint(target.members()));
    }

    /** This worker, and the others on its machine that are training or predicting. */
    public int sharingCoresWith(String worker) {
        return sql.value(Integer.class, """
                select 1 + count(*) from worker own join worker w on w.host = own.host and w.id <> own.id
                where own.id = ? and w.alive_until > now()
                and w.id in (select worker_id from attempt where active
                             union all select worker_id from errand_part where result is null and lease_until > now())
                """, worker).orElseThrow();
    }

    public int countAlive() {
        return sql.value(Integer.class, "select count(*) from worker where alive_until > now()")
                .orElseThrow();
    }
}
