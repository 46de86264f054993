package dev.sweepyard.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import dev.sweepyard.artifact.ArtifactStore;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.pretraining.Tapt;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.similarity.SimilarityTask;
import dev.sweepyard.store.Lease;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Stages;
import dev.sweepyard.train.FineTuning;
import dev.sweepyard.train.Progress;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.StageInputs;
import dev.sweepyard.train.StageListener;
import dev.sweepyard.train.StageResult;
import dev.sweepyard.train.Task;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Takes a run through its stages, computing those that nobody has computed before. */
@ApplicationScoped
class RunExecutor {
    private static final ImmutableMap<String, Function<RunInputs, Task>> TASKS =
            ImmutableMap.of(SimilarityDefinition.NAME, SimilarityTask::new);

    private final Runs runs;
    private final Stages stages;
    private final ArtifactStore artifacts;
    private final Supplies supplies;
    private final Ledger ledger;

    RunExecutor(Runs runs, Stages stages, ArtifactStore artifacts, Supplies supplies, Ledger ledger) {
        this.runs = runs;
        this.stages = stages;
        this.artifacts = artifacts;
        this.supplies = supplies;
        this.ledger = ledger;
    }

    void execute(Job job, String worker) throws IOException {
        RunSpec spec = runs.spec(job.lease().run());
        List<RunSpec.Stage> plan = spec.stages();
        // A run whose stages are all stored needs neither its model nor its data.
        Supplier<RunInputs> inputs = Suppliers.memoize(() -> supplies.gather(spec, job, worker));
        Supplier<Task> task =
                Suppliers.memoize(() -> requireNonNull(TASKS.get(spec.task())).apply(inputs.get()));
        List<Stages.Finished> done = new ArrayList<>();
        for (RunSpec.Stage stage : plan) {
            Optional<Stages.Finished> stored =
                    stages.find(stage.key()).filter(found -> artifacts.exists(found.checkpoint()));
            if (stored.isPresent()) {
                stages.link(job.lease(), done.size() + 1, stored.get().id());
            }
            done.add(stored.isPresent() ? stored.get() : compute(job, plan, done, inputs.get(), task));
        }
        conclude(job.lease(), spec, plan, done);
    }

    private Stages.Finished compute(
            Job job, List<RunSpec.Stage> plan, List<Stages.Finished> done, RunInputs run, Supplier<Task> task)
            throws IOException {
        int index = done.size();
        RunSpec.Stage stage = plan.get(index);
        String title = plan.size() == 1
                ? stage.objective()
                : "stage " + (index + 1) + "/" + plan.size() + " " + stage.objective();
        job.doing(title);
        job.takeShareOfCores();
        long id = stages.begin(job.lease(), index + 1, stage.key());
        StageListener listener = new StageListener() {
            @Override
            public void report(Progress progress, Map<String, Double> metrics) {
                job.doing(title);
                stages.report(job.lease(), id, progress.step(), progress.steps(), progress.epoch(), metrics);
            }

            @Override
            public void checkWanted() {
                job.checkWanted();
                job.takeShareOfCores();
            }
        };
        int ordinal = (int) plan.stream()
                .limit(index)
                .filter(earlier -> earlier.kind() == RunSpec.Kind.FINE_TUNING)
                .count();
        List<Path> parents =
                done.stream().map(parent -> artifacts.path(parent.checkpoint())).toList();
        String checkpoint =
                ArtifactStore.checkpointName(stage.key(), job.lease().attempt());
        StageResult result = artifacts.put(checkpoint, file -> {
            StageInputs inputs = new StageInputs(run, stage.settings(), ordinal, parents, file, listener);
            return switch (stage.kind()) {
                case TAPT -> Tapt.run(inputs);
                case FINE_TUNING -> FineTuning.run(inputs, task.get());
            };
        });
        Stages.Finished finished = new Stages.Finished(id, checkpoint, result.metrics());
        ledger.finishStage(job.lease(), finished, result, run.splits());
        return finished;
    }

    /** The run's result is the best checkpoint of any fine-tuning stage, with pretraining's perplexities beside it. */
    private void conclude(Lease lease, RunSpec spec, List<RunSpec.Stage> plan, List<Stages.Finished> done) {
        Map<Boolean, List<Integer>> byFineTuning = IntStream.range(0, plan.size())
                .boxed()
                .collect(Collectors.partitioningBy(i -> plan.get(i).kind() == RunSpec.Kind.FINE_TUNING));
        Goal goal = Tasks.named(spec.task()).objective(spec.metric()).goal();
        int best = Collections.min(
                byFineTuning.getOrDefault(true, List.of()),
                goal.bestFirst(i -> done.get(i).metrics().getOrDefault(spec.metric(), Double.NaN)));
        Map<String, Double> metrics = new HashMap<>(done.get(best).metrics());
        byFineTuning
                .getOrDefault(false, List.of())
                .forEach(i -> metrics.putAll(done.get(i).metrics()));
        ledger.finish(lease, best + 1, metrics);
    }
}
