package dev.sweepyard.coordinator;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Row;
import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Outbox;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.store.Conflict;
import dev.sweepyard.store.Datasets;
import dev.sweepyard.store.Sql;
import dev.sweepyard.store.Summaries.Receipt;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.sweep.DataFiles;
import dev.sweepyard.sweep.DataFiles.Role;
import dev.sweepyard.sweep.DataReport;
import dev.sweepyard.sweep.Field;
import dev.sweepyard.sweep.SweepData;
import dev.sweepyard.sweep.SweepFile;
import dev.sweepyard.sweep.SweepSource;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.enterprise.context.ApplicationScoped;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes in a sweep: checks its file, data and models, and only then stores anything. */
@ApplicationScoped
public class Submissions {
    /**
     * How to submit.
     *
     * @param base the folder that relative model folders start from
     * @param resume whether to answer with an equal sweep that is still under way, if there is one
     * @param idempotencyKey names the submission, so that sending it again makes no second sweep
     */
    public record Manner(Optional<Path> base, boolean resume, Optional<String> idempotencyKey) {}

    /** A receipt, with one more key. */
    public record Accepted(@JsonUnwrapped Receipt receipt, DataReport dataReport) {}

    private record Earlier(long sweepId, String fingerprint) {}

    private static final int MAX_KEY_LENGTH = 255;

    private final Datasets datasets;
    private final Vetting vetting;
    private final Outbox outbox;
    private final Sql sql;

    Submissions(Datasets datasets, Vetting vetting, Outbox outbox, Sql sql) {
        this.datasets = datasets;
        this.vetting = vetting;
        this.outbox = outbox;
        this.sql = sql;
    }

    public Accepted submit(SweepSource source, Map<Role, Path> uploads, Manner manner) {
        if (manner.idempotencyKey()
                .filter(key -> key.isBlank() || key.length() > MAX_KEY_LENGTH)
                .isPresent()) {
            throw new BadInputException("An idempotency key has 1 to " + MAX_KEY_LENGTH + " characters.");
        }
        SweepFile file = SweepFile.parse(source);
        uploads.keySet().stream()
                .filter(role -> !file.data().sources().containsKey(role))
                .findFirst()
                .ifPresent(role -> {
                    throw new BadInputException("A '" + role.key() + "' file was uploaded, but "
                            + source.file().name() + " has no data." + role.key() + " file. Add it there.");
                });
        SweepData data = new SweepData(file, (role, field) -> read(file, role, field, uploads.get(role)));
        Vetting.Passed passed = vetting.check(file, manner.base(), Map.of());
        List<String> notices = Stream.concat(passed.notices().stream(), data.notices().stream())
                .toList();
        return QuarkusTransaction.requiringNew().call(() -> {
            sql.lock("submission");
            DataPlan plan = data.plan((role, input) -> datasets.save(
                            role.format(file.task()), input.name(), input.rows(), () -> data.suspects(role))
                    .id());
            Sweep fresh = Sweep.of(file, plan);
            fresh.revise(source, file, passed.models(), Vetting.earlierSweeps(file, plan));
            fresh.fingerprint = fresh.contentFingerprint(file);
            Optional<Sweep> earlier = manner.idempotencyKey()
                    .flatMap(key -> withKey(key, fresh))
                    .or(() -> manner.resume() ? underWay(fresh) : Optional.empty());
            if (earlier.isEmpty()) {
                fresh.persist();
                outbox.announce(Event.SWEEP_SUBMITTED);
            }
            Sweep sweep = earlier.orElse(fresh);
            manner.idempotencyKey()
                    .ifPresent(key -> sql.update(
                            "insert into submission values (?, ?, ?) on conflict do nothing",
                            key,
                            fresh.fingerprint,
                            sweep.id));
            return new Accepted(
                    new Receipt(sweep.id, sweep.name, sweep.plannedTrials, earlier.isPresent(), notices),
                    data.report());
        });
    }

    private Optional<Sweep> withKey(String key, Sweep fresh) {
        return sql.first(Earlier.class, "select * from submission where idempotency_key = ?", key)
                .map(earlier -> {
                    if (!earlier.fingerprint().equals(fresh.fingerprint)) {
                        throw new Conflict("This idempotency key belongs to sweep " + earlier.sweepId()
                                + ", which has another file, other data or other models. Use a new key.");
                    }
                    return Sweep.findById(earlier.sweepId());
                });
    }

    private static Optional<Sweep> underWay(Sweep fresh) {
        return Sweep.find(
                        "fingerprint = ?1 and endedAt is null and ending is distinct from ?2 order by id",
                        fresh.fingerprint,
                        Sweep.CANCELLED)
                .firstResultOptional();
    }

    private SweepData.Input read(SweepFile file, Role role, Field field, @Nullable Path upload) {
        String format = role.format(file.task());
        String name = field.json().asText();
        Optional<String> id = DataFiles.uploadedId(field);
        List<Row> rows;
        if (id.isPresent() && upload == null) {
            if (datasets.find(id.get())
                    .filter(found -> found.format().equals(format))
                    .isEmpty()) {
                throw field.error(
                        "no data set of the format '" + format + "' has this id. GET /api/v1/datasets lists them.");
            }
            rows = datasets.rows(id.get());
        } else if (upload != null) {
            rows = file.data().read(file.task(), role, upload, name);
        } else {
            throw field.error("the file was not uploaded. Add it as the part '" + role.key() + "', as in curl -F "
                    + role.key() + "=@" + name + ".");
        }
        return new SweepData.Input(name, rows);
    }
}
