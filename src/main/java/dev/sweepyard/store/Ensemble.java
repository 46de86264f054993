package dev.sweepyard.store;

import com.google.common.primitives.Longs;
import dev.sweepyard.data.Json;
import dev.sweepyard.ensemble.Comparison;
import dev.sweepyard.sweep.EnsembleRule;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.Map;
import java.util.Optional;
import org.hibernate.annotations.Immutable;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** A blend of trials, on the data and by the metric of one sweep. */
@Entity
@Immutable
public class Ensemble extends PanacheEntityBase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    public Long id;

    public String name;
    public long sweepId;
    /** Whether it is the one that its sweep made at its end. */
    public boolean automatic;

    public String method;
    public @Nullable Integer decimals;

    @JdbcTypeCode(SqlTypes.JSON)
    String metrics;

    @JdbcTypeCode(SqlTypes.JSON)
    String comparison;

    public static Ensemble create(
            Sweep sweep,
            Optional<String> ownName,
            EnsembleRule rule,
            Map<String, Double> metrics,
            Comparison comparison) {
        Ensemble ensemble = new Ensemble();
        ensemble.name = ownName.orElse(sweep.name);
        ensemble.sweepId = sweep.id;
        ensemble.automatic = ownName.isEmpty();
        ensemble.method = rule.method();
        ensemble.decimals = rule.round();
        ensemble.metrics = Json.write(metrics);
        ensemble.comparison = Json.write(comparison);
        ensemble.persist();
        return ensemble;
    }

    /** The ensemble with this id, or else the one that a user gave this name, or else that of the latest sweep with it. */
    public static Ensemble named(String reference) {
        return Optional.ofNullable(Longs.tryParse(reference))
                .flatMap(id -> Ensemble.<Ensemble>findByIdOptional(id))
                .or(() ->
                        find("name = ?1 order by automatic, id desc", reference).firstResultOptional())
                .orElseThrow(() -> new NotFound("ensemble", reference));
    }

    public static Optional<Ensemble> withOwnName(String name) {
        return find("name = ?1 and automatic = false", name).firstResultOptional();
    }

    public static Optional<Ensemble> ofSweep(long sweep) {
        return find("sweepId = ?1 and automatic = true", sweep).firstResultOptional();
    }
}
