package dev.sweepyard.store;

import io.quarkus.logging.Log;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;

/** What happened to each run, in words. Each line goes to this process's log too. */
@ApplicationScoped
@Transactional
public class RunLog {
    private final Sql sql;

    RunLog(Sql sql) {
        this.sql = sql;
    }

    public void write(long run, long attempt, String message) {
        sql.value(Long.class, """
                insert into run_log (run_id, attempt_id, message) select id, ?, ? from run where id = ?
                returning (select sweep_id from run where id = run_id)
                """, attempt, message.replace('\0', ' '), run)
                .ifPresent(sweep -> Log.infof("Sweep %d, run %d: %s", sweep, run, message.replaceAll("\\p{Cc}", " ")));
    }

    public String read(long run) {
        return String.join("", sql.values(String.class, """
                select format(e'%s attempt %s: %s\\n', to_char(at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'), attempt_id, message)
                from run_log where run_id = ? order by id
                """, run));
    }
}
