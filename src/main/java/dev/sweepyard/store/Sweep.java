package dev.sweepyard.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.sweep.SweepFile;
import dev.sweepyard.sweep.SweepSource;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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
    public static final String PAUSED = "paused";
    public static final String REDUCING = "reducing";
    public static final String FINISHED = "finished";
    public static final String STOPPED = "stopped";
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
    /** Null if the search has no end. */
    public @Nullable Integer plannedTrials;

    public int trialCount;
    public int parallelism;
    /** How many of the best trials keep their checkpoints. */
    public int keptTop;
    /** Whether all its checkpoints stay until it ends, as later trials may build on them. */
    public boolean sharesStages;
    /** The latest attempt at any of its runs, which tells whose turn it is. */
    public long lastAttempt;
    /** Hand-picked trials take the first indices, and the search's points those after. */
    public long nextPoint;

    public boolean searchEnded;
    /** Counts the changes to the sweep's file and overrides, from 1. */
    public int revision;
    /** The revision that last changed the space, and so began the search anew. */
    public int spaceRevision;
    /** The trials up to this count are known to have failed, and the user has asked to go on. */
    public int forgivenTrials;
    /** The state that the sweep will end in, if something cut its search short. */
    public @Nullable String ending;

    public @Nullable String endReason;
    public String state;
    public @Nullable String error;
    public @Nullable Instant endedAt;

    @JdbcTypeCode(SqlTypes.JSON)
    String overrides;

    @JdbcTypeCode(SqlTypes.JSON)
    String data;

    @JdbcTypeCode(SqlTypes.JSON)
    String models;

    @JdbcTypeCode(SqlTypes.JSON)
    String warmStart;

    public static Sweep of(SweepFile file, DataPlan data) {
        Sweep sweep = new Sweep();
        sweep.name = file.name();
        sweep.task = file.task().name();
        sweep.data = Json.write(data);
        sweep.metric = file.metric().name();
        sweep.maximize = file.metric().goal() == Goal.MAXIMIZE;
        sweep.searchSeed = new Random().nextInt(Integer.MAX_VALUE);
        sweep.spaceRevision = 1;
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

    /** As it is once no reducer is at work on it. */
    public Sweep locked() {
        getEntityManager().refresh(this, LockModeType.PESSIMISTIC_WRITE);
        return this;
    }

    /** Takes on a first or a later version of its file. */
    public void revise(SweepSource written, SweepFile file, Map<String, PinnedModel> pinned, List<Long> earlierSweeps) {
        revision++;
        source = written.file().text();
        overrides = written.overrides().toString();
        models = Json.write(pinned);
        warmStart = Json.write(earlierSweeps);
        plannedTrials = file.plannedTrials();
        parallelism = file.allowance().parallelism();
        keptTop = file.ensemble().topK();
        sharesStages = file.sharesFineTuning();
        Integer seed = file.seed();
        searchSeed = seed == null ? searchSeed : seed;
    }

    /** Names what was submitted, so that the same submission can find this sweep again. */
    public String contentFingerprint(SweepFile file) {
        Map<String, PinnedModel> named =
                com.google.common.collect.Maps.filterKeys(pinnedModels(), file.models()::containsKey);
        ObjectNode flags = written().overrides();
        return Json.fingerprint(name, flags.isEmpty() ? source : List.of(source, flags), dataPlan(), named);
    }

    public DataPlan dataPlan() {
        return Json.read(data, DataPlan.class);
    }

    public Map<String, PinnedModel> pinnedModels() {
        return Json.MAPPER.convertValue(
                Json.read(models, JsonNode.class),
                new com.fasterxml.jackson.core.type.TypeReference<Map<String, PinnedModel>>() {});
    }

    public List<Long> earlierSweeps() {
        return List.of(Json.read(warmStart, Long[].class));
    }

    public SweepSource written() {
        return new SweepSource(new TextFile("sweep " + id, source), Json.read(overrides, ObjectNode.class));
    }

    public SweepFile file() {
        return SweepFile.parse(written());
    }

    public Goal goal() {
        return maximize ? Goal.MAXIMIZE : Goal.MINIMIZE;
    }

    public boolean isActive() {
        return state.equals(RUNNING) || state.equals(PAUSED);
    }

    public void endSearch(String reason) {
        searchEnded = true;
        endReason = reason;
    }

    /** Its ensemble stays until the next one replaces it. */
    public void reactivate() {
        state = isActive() ? state : RUNNING;
        error = null;
        endedAt = null;
    }

    public void reopenSearch() {
        reactivate();
        searchEnded = false;
        ending = null;
        endReason = null;
    }

    public void end(@Nullable String failure) {
        error = FAILED.equals(ending) ? endReason : failure;
        state = ending != null ? ending : failure == null ? FINISHED : FAILED;
        endedAt = Instant.now();
    }
}
