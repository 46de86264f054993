package dev.sweepyard.coordinator;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.hub.HubSettings;
import dev.sweepyard.hub.Models;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Outbox;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.Recipe;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.store.Datasets;
import dev.sweepyard.store.Sql;
import dev.sweepyard.store.Summaries.Receipt;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.sweep.DataFiles;
import dev.sweepyard.sweep.DataFiles.Role;
import dev.sweepyard.sweep.Field;
import dev.sweepyard.sweep.SweepData;
import dev.sweepyard.sweep.SweepFile;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.enterprise.context.ApplicationScoped;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes in a sweep: checks its file, data and models, and only then stores anything. */
@ApplicationScoped
public class Submissions {
    /** How many of the first points are resolved now, to find values that cannot work together. */
    private static final int CHECKED_POINTS = 500;

    private final Datasets datasets;
    private final Outbox outbox;
    private final Sql sql;
    private final ServerConfig config;
    private final Models models = new Models(HubSettings.from(System.getenv()));

    Submissions(Datasets datasets, Outbox outbox, Sql sql, ServerConfig config) {
        this.datasets = datasets;
        this.outbox = outbox;
        this.sql = sql;
        this.config = config;
    }

    /**
     * Submits a sweep.
     *
     * @param base the folder that relative model folders start from
     * @param resume whether to answer with an equal sweep that is still under way, if there is one
     */
    public Receipt submit(TextFile source, Map<Role, Path> uploads, Optional<Path> base, boolean resume) {
        SweepFile file = SweepFile.parse(source);
        uploads.keySet().stream()
                .filter(role -> !file.data().sources().containsKey(role))
                .findFirst()
                .ifPresent(role -> {
                    throw new BadInputException("A '" + role.key() + "' file was uploaded, but " + source.name()
                            + " has no data." + role.key() + " file. Add it there.");
                });
        SweepData data = new SweepData(file, (role, field) -> read(file.task(), role, field, uploads.get(role)));

        Map<String, PinnedModel> pinned = new TreeMap<>();
        Path folder = base.or(config::modelRoot).orElse(Path.of(""));
        file.models()
                .forEach((name, field) ->
                        pinned.put(name, field.locate(() -> models.pin(name, folder, config.modelRoot()))));
        checkTrials(source, file, pinned);
        return QuarkusTransaction.requiringNew().call(() -> store(source, file, data, pinned, resume));
    }

    private SweepData.Input read(TaskDefinition task, Role role, Field field, @Nullable Path upload) {
        String format = role.format(task);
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
            rows = DataFormats.read(format, TextFile.read(upload, name, TextFile.MAX_BYTES));
        } else {
            throw field.error("the file was not uploaded. Add it as the part '" + role.key() + "', as in curl -F "
                    + role.key() + "=@" + name + ".");
        }
        return new SweepData.Input(name, rows);
    }

    private void checkTrials(TextFile source, SweepFile file, Map<String, PinnedModel> pinned) {
        Map<String, String> pickedNames = new HashMap<>();
        for (int index = 0; index < file.picked().size() + CHECKED_POINTS; index++) {
            Optional<Point> point = Point.at(file, 0, index);
            if (point.isEmpty()) {
                return;
            }
            try {
                Settings settings = Recipe.resolve(
                        file.task(),
                        point.get().values(),
                        requireNonNull(pinned.get(point.get().modelName())));
                if (file.task().needsTranslator(settings)
                        && config.translationUrl().isEmpty()) {
                    throw new BadInputException(
                            "back_translation needs a translation endpoint. The operator sets SWEEPYARD_TRANSLATION_URL.");
                }
                String name = point.get().name();
                String twin = name == null ? null : pickedNames.put(Json.fingerprint(settings), name);
                if (twin != null) {
                    throw new BadInputException("the trials '" + twin + "' and '" + name
                            + "' have the same settings. Change or remove one.");
                }
            } catch (BadInputException e) {
                throw new BadInputException(source.name() + ": " + e.getMessage(), e);
            }
        }
    }

    private Receipt store(
            TextFile source, SweepFile file, SweepData data, Map<String, PinnedModel> pinned, boolean resume) {
        sql.lock("submission");
        DataPlan plan = data.plan((role, input) -> datasets.save(role.format(file.task()), input.name(), input.rows())
                .id());
        Sweep fresh = Sweep.of(file, source.text(), plan, pinned);
        Optional<Sweep> underWay = resume
                ? Sweep.find(
                                "fingerprint = ?1 and endedAt is null and cancelled = false order by id",
                                fresh.fingerprint)
                        .firstResultOptional()
                : Optional.empty();
        if (underWay.isEmpty()) {
            fresh.persist();
            outbox.announce(Event.SWEEP_SUBMITTED);
        }
        Sweep sweep = underWay.orElse(fresh);
        return new Receipt(
                sweep.id,
                sweep.name,
                sweep.plannedTrials,
                underWay.isPresent(),
                Stream.concat(file.notices().stream(), data.notices().stream()).toList());
    }
}
