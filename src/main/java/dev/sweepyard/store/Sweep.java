package dev.sweepyard.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.sweep.SweepFile;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** A submitted sweep, and how far its search has come. */
@Entity
@DynamicUpdate
public class Sweep extends PanacheEntityBase {
    public static final String RUNNING = "running";
    public static final String REDUCING = "reducing";
    public static final String FINISHED = "finished";
    public static final String CANCELLED = "cancelled";
    public static final String FAILED = "failed";

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    public Long id;

    public String name;
    public String task;
    public String source;
    public String fingerprint;
    public String metric;
    public boolean maximize;
    public long searchSeed;
    public int plannedTrials;
    public int trialCount;
    /** Hand-picked trials take the first indices, and the search's points those after. */
    public long nextPoint;

    public boolean searchEnded;
    public boolean cancelled;
    public String state;
    public @Nullable String error;
    public @Nullable Instant endedAt;

    @JdbcTypeCode(SqlTypes.JSON)
    String data;

    @JdbcTypeCode(SqlTypes.JSON)
    String models;

    public static Sweep of(SweepFile file, String source, DataPlan data, Map<String, PinnedModel> models) {
        Sweep sweep = new Sweep();
        sweep.name = file.name();
        sweep.task = file.task().name();
        sweep.source = source;
        sweep.fingerprint = Json.fingerprint(file.name(), source, data, models);
        sweep.data = Json.write(data);
        sweep.models = Json.write(models);
        sweep.metric = file.metric();
        sweep.maximize = file.task().goal(file.metric()) == Goal.MAXIMIZE;
        sweep.searchSeed = Objects.requireNonNullElseGet(file.seed(), () -> new Random().nextInt(Integer.MAX_VALUE));
        sweep.plannedTrials = file.plannedTrials();
        sweep.state = RUNNING;
        return sweep;
    }

    /** The sweep with this id, or else the latest with this name. */
    public static Sweep named(String reference) {
        return Optional.ofNullable(Longs.tryParse(reference))
                .flatMap(id -> Sweep.<Sweep>findByIdOptional(id))
                .or(() -> find("name = ?1 order by id desc", reference).firstResultOptional())
                .orElseThrow(() -> new NotFound("sweep", reference));
    }

    public static Sweep locked(long id) {
        return findById(id, LockModeType.PESSIMISTIC_WRITE);
    }

    public DataPlan dataPlan() {
        return Json.read(data, DataPlan.class);
    }

    public PinnedModel model(String modelName) {
        return Json.read(Json.read(models, JsonNode.class).get(modelName).toString(), PinnedModel.class);
    }

    public SweepFile file() {
        return SweepFile.parse(new TextFile("sweep " + id, source));
    }

    public void end(@Nullable String failure) {
        if (cancelled) {
            state = CANCELLED;
        } else {
            state = failure == null ? FINISHED : FAILED;
        }
        error = failure;
        endedAt = Instant.now();
    }
}
