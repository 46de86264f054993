package dev.sweepyard.coordinator;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.Precision;
import dev.sweepyard.recipe.Recipe;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.search.History;
import dev.sweepyard.search.Observation;
import dev.sweepyard.search.Search;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Standings;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.store.Trial;
import dev.sweepyard.store.Workers;
import dev.sweepyard.sweep.Point;
import dev.sweepyard.sweep.SweepFile;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a sweep's next trial, at the moment when a worker is free for it. */
@ApplicationScoped
class TrialPlanner {
    static final String EXHAUSTED = "Every point has been tried.";
    /** How far to look past runs that wait for a shared stage, for one that can run now. */
    private static final int MAX_QUEUED = 512;

    /**
     * A point as it would train.
     *
     * @param refusal why its values cannot work together, if they cannot
     */
    private record Resolved(
            Settings settings, PinnedModel model, @Nullable String refusal) {
        static Resolved of(TaskDefinition task, Point point, Map<String, PinnedModel> models) {
            PinnedModel model = requireNonNull(models.get(point.modelName()));
            try {
                return new Resolved(Recipe.resolve(task, point.settings(), model), model, null);
            } catch (BadInputException e) {
                return new Resolved(point.settings(), model, e.getMessage());
            }
        }

        /** Taken before 'auto' is resolved, so that a point is the same point on any hardware. */
        String fingerprint() {
            return Json.fingerprint(settings);
        }
    }

    private final Runs runs;
    private final Workers workers;
    private final Standings standings;

    TrialPlanner(Runs runs, Workers workers, Standings standings) {
        this.runs = runs;
        this.workers = workers;
        this.standings = standings;
    }

    static String fingerprint(Sweep sweep, TaskDefinition task, Point point) {
        return Resolved.of(task, point, sweep.pinnedModels()).fingerprint();
    }

    /** Returns whether it added one. */
    boolean addTrial(Sweep sweep, SweepFile file, Precision workerPrecision) {
        // A search that learns must not spend its trials blind while they all wait for one stage.
        int room = file.method() == SweepFile.Method.BAYES
                ? Math.max(1, Math.min(workers.countAlive(), sweep.parallelism) - 1)
                : MAX_QUEUED;
        if (sweep.searchEnded || runs.count(sweep.id, Runs.State.QUEUED) >= room) {
            return false;
        }
        // A changed space gets fresh draws, and not the old ones stretched to its bounds.
        Optional<Search> search = file.search(
                sweep.spaceRevision == 1
                        ? sweep.searchSeed
                        : Seeds.derive(sweep.searchSeed, "space", sweep.spaceRevision));
        Map<String, PinnedModel> models = sweep.pinnedModels();
        History history = history(sweep, file.task(), models);
        long repeatLimit = search.map(Search::repeatLimit).orElse(0L);
        for (long repeats = -file.picked().size(); repeats <= repeatLimit; repeats++) {
            Optional<Point> point = file.point(sweep.nextPoint, search, history);
            if (point.isEmpty()) {
                break;
            }
            sweep.nextPoint++;
            Resolved resolved = Resolved.of(file.task(), point.get(), models);
            String fingerprint = resolved.fingerprint();
            if (!standings.hasTried(sweep.id, fingerprint)) {
                if (sweep.spaceRevision == 1 || !runs.revive(sweep, fingerprint)) {
                    create(sweep, point.get(), resolved, workerPrecision);
                }
                return true;
            }
        }
        sweep.endSearch(EXHAUSTED);
        return false;
    }

    private History history(Sweep sweep, TaskDefinition task, Map<String, PinnedModel> models) {
        Supplier<List<Observation>> observations = Suppliers.memoize(() -> standings.observations(sweep));
        return new History() {
            @Override
            public List<Observation> observations() {
                return observations.get();
            }

            @Override
            public boolean isNew(Map<String, JsonNode> point) {
                return !standings.hasTried(
                        sweep.id,
                        Resolved.of(task, new Point(null, point), models).fingerprint());
            }
        };
    }

    private void create(Sweep sweep, Point point, Resolved resolved, Precision workerPrecision) {
        Settings settings = resolved.settings();
        if (settings.get(TrainingParameters.PRECISION) == Precision.AUTO) {
            settings = settings.with(TrainingParameters.PRECISION, workerPrecision);
        }
        Trial trial = Trial.create(sweep, point, resolved.fingerprint(), settings);
        sweep.trialCount++;
        RunSpec spec = new RunSpec(sweep.task, settings, resolved.model(), sweep.dataPlan(), sweep.metric);
        String refusal = resolved.refusal();
        if (refusal == null) {
            spec.expand().forEach(run -> runs.enqueue(trial, run));
        } else {
            runs.refuse(trial, spec, refusal);
        }
    }
}
