package dev.sweepyard.coordinator;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.Precision;
import dev.sweepyard.recipe.Recipe;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.search.Search;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.store.Trial;
import dev.sweepyard.sweep.SweepFile;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Optional;

/** Makes a sweep's next trial, at the moment when a worker is free for it. */
@ApplicationScoped
class TrialPlanner {
    /** How far to look past trials that wait for a shared stage, for one that can run now. */
    private static final int MAX_OPEN = 512;

    private final Runs runs;
    private final Cache<Long, SweepFile> files =
            CacheBuilder.newBuilder().maximumSize(100).build();

    TrialPlanner(Runs runs) {
        this.runs = runs;
    }

    /** Adds one trial to the oldest sweep that can take one, and returns whether there was such a sweep. */
    boolean addTrial(Precision workerPrecision) {
        List<Sweep> searching = Sweep.list("state = ?1 and searchEnded = false order by id", Sweep.RUNNING);
        return searching.stream()
                .anyMatch(sweep -> runs.countOpen(sweep.id) < MAX_OPEN && addTrial(sweep, workerPrecision));
    }

    private boolean addTrial(Sweep sweep, Precision workerPrecision) {
        SweepFile file = files.asMap().computeIfAbsent(sweep.id, id -> sweep.file());
        long repeatLimit =
                file.search(sweep.searchSeed).map(Search::repeatLimit).orElse(0L);
        for (long repeats = 0; repeats <= repeatLimit; repeats++) {
            Optional<Point> point = Point.at(file, sweep.searchSeed, sweep.nextPoint++);
            if (point.isEmpty()) {
                break;
            }
            if (create(sweep, file.task(), point.get(), workerPrecision)) {
                sweep.searchEnded = ++sweep.trialCount >= sweep.plannedTrials;
                return true;
            }
        }
        sweep.searchEnded = true;
        return false;
    }

    /** Returns false if the sweep has a trial with these values already. */
    private boolean create(Sweep sweep, TaskDefinition task, Point point, Precision workerPrecision) {
        PinnedModel model = sweep.model(point.modelName());
        Settings settings = point.values();
        String refusal = null;
        try {
            settings = Recipe.resolve(task, settings, model);
        } catch (BadInputException e) {
            refusal = String.valueOf(e.getMessage());
        }
        // Taken before 'auto' is resolved, so that a point is the same point on any hardware.
        String fingerprint = Json.fingerprint(settings);
        if (Trial.exists(sweep.id, fingerprint)) {
            return false;
        }
        if (settings.get(TrainingParameters.PRECISION) == Precision.AUTO) {
            settings = settings.with(TrainingParameters.PRECISION, workerPrecision);
        }
        Trial trial = Trial.create(sweep.id, point.name(), fingerprint, settings);
        RunSpec spec = new RunSpec(sweep.task, settings, model, sweep.dataPlan(), sweep.metric);
        if (refusal == null) {
            spec.expand().forEach(run -> runs.enqueue(trial.id, run));
        } else {
            runs.refuse(trial.id, spec, refusal);
        }
        return true;
    }
}
