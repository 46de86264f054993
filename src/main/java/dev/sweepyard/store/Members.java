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
            select t.id as trial, t.sweep_id as sweep, t.name, rs.stage_id as stage, r.metrics, r.state, r.error
            from trial t join run r on r.trial_id = t.id
            left join run_stage rs on rs.run_id = r.id and rs.position = r.best_stage
            """;

    /** The stage holds the trial's best checkpoint. It is null, and the metrics are empty, unless the trial finished. */
    public record Candidate(
            long trial,
            long sweep,
            @Nullable String name,
            @Nullable Long stage,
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
        return sql.list(Candidate.class, CANDIDATES + "where t.sweep_id = ? order by t.id", sweep);
    }

    public Optional<Candidate> find(long trial) {
        return sql.first(Candidate.class, CANDIDATES + "where t.id = ?", trial);
    }

    public void save(long ensemble, List<Candidate> members, double[] weights) {
        sql.batch(
                "insert into ensemble_member values (?, ?, ?)",
                members.size(),
                i -> List.of(ensemble, members.get(i).trial(), weights[i]));
    }
}
