package dev.sweepyard.store;

import dev.sweepyard.data.Json;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.sweep.Point;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import org.hibernate.annotations.Immutable;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** One point of a sweep's space, with all the values that it uses. */
@Entity
@Immutable
public class Trial extends PanacheEntityBase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    public Long id;

    public long sweepId;
    public int revision;
    public @Nullable String name;
    public String fingerprint;

    @JdbcTypeCode(SqlTypes.JSON)
    String parameters;

    @JdbcTypeCode(SqlTypes.JSON)
    String point;

    public static Trial create(Sweep sweep, Point point, String fingerprint, Settings settings) {
        Trial trial = new Trial();
        trial.sweepId = sweep.id;
        trial.revision = sweep.revision;
        trial.name = point.name();
        trial.point = Json.write(point.values());
        trial.fingerprint = fingerprint;
        trial.parameters = Json.write(settings);
        trial.persist();
        return trial;
    }
}
