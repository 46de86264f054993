package dev.sweepyard.store;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The trials that an ensemble can be made of, and those that it was. */
@ApplicationScoped
@Transactional
public class Members {
    private static final String CANDIDATES = """
            select t.trial_id as trial, t.*, t.sweep_id as sweep,
                   array(select stage_id from run_result r where r.trial_id = t.trial_id order by run_id) as stages
            from trial_outcome t
            """;

    /** The stages hold its runs' final predictions. They and the metrics count only if the trial finished. */
    public record Candidate(
            long trial,
            long sweep,
            @Nullable String name,
            List<Long> stages,
            Map<String, Double> metrics,
            Runs.State state,
            @Nullable String error) {
        public double score(String metric) {
            return metrics.getOrDefault(metric, Double.NaN);
        }
    }

    private final Sql sql;

    Members(Sql sql) {
        this.sql = sql;
    }

    public List<Candidate> ofSweep(long sweep) {
        return sql.list(Candidate.class, CANDIDATES + "where t.sweep_id = ? order by t.trial_id", sweep);
    }

    public Optional<Candidate> find(long trial) {
        return sql.first(Candidate.class, CANDIDATES + "where t.trial_id = ?", trial);
    }

    public void save(long ensemble, List<Candidate> members, double[] weights) {
        sql.batch(
                "insert into ensemble_member values (?, ?, ?)",
                members.size(),
                i -> List.of(ensemble, members.get(i).trial(), weights[i]));
    }
}
