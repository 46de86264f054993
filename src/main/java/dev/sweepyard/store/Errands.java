package dev.sweepyard.store;

import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Predictions and exports, as those who ask for them see them. The API calls them jobs. */
@ApplicationScoped
@Transactional
public class Errands {
    /** How long the worker that was picked for a few rows has them to itself. */
    private static final Duration FIRST_REFUSAL = Duration.ofSeconds(2);

    /** What is asked for, and how long it is then kept. */
    public enum Kind {
        ROWS,
        FILE,
        EXPORT;

        Duration life() {
            return this == ROWS ? Duration.ofMinutes(10) : Duration.ofDays(1);
        }
    }

    /** The state is queued, running, finished or failed. */
    public record Status(
            long id,
            Kind kind,
            String model,
            String state,
            long rows,
            long rowsDone,
            @Nullable String error) {
        public boolean ended() {
            return state.matches("finished|failed");
        }
    }

    /** What a part came to: predictions [rows][outputs], or the name of an artifact. */
    public record Result(
            List<String> ids,
            double[][] outputs,
            @Nullable String artifact,
            @Nullable Long checksum) {}

    private final Sql sql;

    Errands(Sql sql) {
        this.sql = sql;
    }

    public long create(Kind kind, Target target) {
        return sql.value(
                        Long.class,
                        "insert into errand (kind, target, expires_at) values (?, ?, now() + ?::interval) returning id",
                        kind,
                        target,
                        kind.life())
                .orElseThrow();
    }

    public void addPart(long errand, List<Row> rows) {
        sql.update(
                "insert into errand_part select ?, coalesce(max(position) + 1, 0), ?, ?::json from errand_part where errand_id = ?",
                errand,
                rows.size(),
                Json.write(rows),
                errand);
    }

    public void reserve(long errand, String worker) {
        sql.update(
                "update errand_part set worker_id = ?, lease_until = now() + ?::interval where errand_id = ?",
                worker,
                FIRST_REFUSAL,
                errand);
    }

    public Status status(long id) {
        return sql.first(Status.class, """
                select e.id, e.kind, e.target ->> 'name' as model, e.error, parts.*
                from errand e,
                lateral (select sum(row_count) as rows, coalesce(sum(row_count) filter (where result is not null), 0) as rows_done,
                                case when e.error is not null then 'failed' when every(result is not null) then 'finished'
                                     when bool_or(tries > 0) then 'running' else 'queued' end as state
                         from errand_part where errand_id = e.id) parts
                where e.id = ?
                """, id).orElseThrow(() -> new NotFound("job", id));
    }

    public Target target(long id) {
        return sql.value(Target.class, "select target from errand where id = ?", id)
                .orElseThrow(() -> new NotFound("job", id));
    }

    public List<Integer> parts(long id) {
        return sql.values(Integer.class, "select position from errand_part where errand_id = ? order by 1", id);
    }

    public Result result(long id, int part) {
        return sql.value(Result.class, "select result from errand_part where errand_id = ? and position = ?", id, part)
                .orElseThrow(() -> new NotFound("job", id));
    }

    public void delete(long id) {
        if (sql.update("delete from errand where id = ?", id) == 0) {
            throw new NotFound("job", id);
        }
    }

    public void deleteExpired() {
        sql.update("delete from errand where expires_at < now()");
    }
}
