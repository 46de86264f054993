package dev.sweepyard.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.sweepyard.pretraining.Tapt;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.RunSpec.Kind;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.serving.TaskKind;
import dev.sweepyard.store.Predictions;
import dev.sweepyard.store.Predictions.Split;
import dev.sweepyard.store.Rungs;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Stages;
import dev.sweepyard.sweep.SweepFile;
import dev.sweepyard.train.Decoding;
import dev.sweepyard.train.FineTuning;
import dev.sweepyard.train.Groundwork;
import dev.sweepyard.train.Progress;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.StageInputs;
import dev.sweepyard.train.Task;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Takes a run through its stages, computing those that nobody has computed before. */
@ApplicationScoped
class RunExecutor {
    private final Runs runs;
    private final Predictions predictions;
    private final Supplies supplies;
    private final Rungs rungs;
    private final StageWork.Services services;
    private final LengthNotes lengthNotes = new LengthNotes();

    RunExecutor(Runs runs, Predictions predictions, Supplies supplies, Rungs rungs, StageWork.Services services) {
        this.runs = runs;
        this.predictions = predictions;
        this.supplies = supplies;
        this.rungs = rungs;
        this.services = services;
    }

    void execute(Job job, String worker) {
        try {
            new Execution(job, worker).run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Execution {
        private final Job job;
        private final RunSpec spec;
        private final boolean restoring;
        private final Lineage lineage;
        private final Optional<EarlyStopping> earlyStopping;
        private final Map<Stages.Finished, Path> files = new HashMap<>();
        // A run whose stages are all stored needs neither its model nor its data.
        private final Supplier<RunInputs> inputs;
        private final Supplier<Task> task;
        private final Supplier<Task> firstPassTask;
        private boolean lengthsNoted;

        Execution(Job job, String worker) {
            this.job = job;
            this.spec = runs.spec(job.lease().run());
            this.restoring = runs.isRestoring(job.lease().run());
            this.lineage = new Lineage(spec);
            SweepFile file = rungs.sweepOf(job.lease().run()).file();
            this.earlyStopping = Optional.ofNullable(restoring ? null : file.hyperband())
                    .map(rule -> new EarlyStopping(rule, file.metric(), job.lease(), rungs, services.ledger()));
            this.inputs = Suppliers.memoize(() -> supplies.gather(spec, job, worker));
            this.task = Suppliers.memoize(() -> newTask(spec.settings()));
            this.firstPassTask = Suppliers.memoize(() -> {
                // What the run's own task would refuse is so refused before the first pass, and not after it.
                requireNonNull(task.get());
                return newTask(
                        Tasks.named(spec.task()).firstPass(spec.settings()).orElseThrow());
            });
        }

        void run() throws IOException {
            Stages stages = services.stages();
            List<String> keys = Lists.transform(lineage.plan(), RunSpec.Stage::key);
            services.artifacts().keepCopiesOf(keys);
            Map<String, Stages.Finished> known = new HashMap<>();
            keys.forEach(key -> stages.find(key).ifPresent(found -> known.put(key, found)));
            // Stored results outlive their checkpoints, which only a stage that is still to be computed reads.
            boolean needsFiles = restoring || known.size() < keys.size();
            for (Stages.Finished stage : known.values()) {
                // One that is gone without having been collected would be taken for kept, and is made again.
                needsFiles |= !stage.collected() && !services.artifacts().exists(stage.checkpoint());
            }
            for (RunSpec.Stage stage : lineage.plan()) {
                Stages.Finished stored = known.get(stage.key());
                if (stored != null && (!needsFiles || fetch(stored))) {
                    stages.link(job.lease(), lineage.nextPosition(), stored.id());
                    earlyStopping.ifPresent(rule -> StageWork.replay(stages.curve(stored.id()), judge(stage)));
                    lineage.add(stored);
                } else {
                    lineage.add(compute(stage));
                }
                earlyStopping.ifPresent(EarlyStopping::stageEnded);
            }
            services.ledger().finish(job.lease(), lineage.bestPosition(Kind.FINE_TUNING), lineage.runMetrics());
        }

        private Stages.Finished compute(RunSpec.Stage stage) throws IOException {
            RunInputs run = inputs.get();
            int count = lineage.plan().size();
            job.doing((count == 1 ? "" : "stage " + lineage.nextPosition() + "/" + count + " ") + stage.objective());
            job.takeShareOfCores();
            StageWork work = new StageWork(services, job, stage, lineage.nextPosition(), judge(stage));
            if (stage.kind() == Kind.FINE_TUNING && !lengthsNoted) {
                work.note(lengthNotes.of(spec, run));
                lengthsNoted = true;
            }
            return work.compute(run.splits(), file -> {
                StageInputs given = new StageInputs(
                        run,
                        stage.settings(),
                        lineage.count(stage.kind()),
                        paths(lineage.parents(stage.kind())),
                        file,
                        work);
                return switch (stage.kind()) {
                    case TAPT -> Tapt.run(given);
                    case FIRST_PASS -> FineTuning.run(given, firstPassTask.get());
                    case FINE_TUNING -> FineTuning.run(given, task.get());
                    case DECODING ->
                        Decoding.run(
                                given,
                                task.get(),
                                bestPredictions(Kind.FINE_TUNING, Split.VALIDATION),
                                bestPredictions(Kind.FINE_TUNING, Split.TEST));
                };
            });
        }

        private BiConsumer<Progress, Map<String, Double>> judge(RunSpec.Stage stage) {
            return (progress, metrics) -> earlyStopping
                    .filter(rule -> stage.kind() == Kind.FINE_TUNING)
                    .ifPresent(rule -> rule.hear(progress, metrics, lineage.nextIsLastTraining()));
        }

        private Task newTask(Settings settings) {
            Groundwork groundwork = new Groundwork(
                    paths(lineage.parents(Kind.TAPT)),
                    () -> bestPredictions(Kind.FIRST_PASS, Split.VALIDATION),
                    job::checkStaying);
            return TaskKind.of(Tasks.named(spec.task()))
                    .toTrain()
                    .apply(inputs.get().with(settings), groundwork);
        }

        private double[][] bestPredictions(Kind kind, Split split) {
            return predictions.ofStages(List.of(lineage.best(kind).id()), split);
        }

        /** Returns whether its checkpoint is there and sound. */
        private boolean fetch(Stages.Finished stage) {
            try {
                if (!files.containsKey(stage) && !stage.collected()) {
                    services.artifacts()
                            .fetch(stage.checkpoint(), stage.checksum())
                            .ifPresent(file -> files.put(stage, file));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return files.containsKey(stage);
        }

        private List<Path> paths(List<Stages.Finished> finished) {
            return finished.stream()
                    .map(stage -> {
                        com.google.common.base.Preconditions.checkState(
                                fetch(stage), "The checkpoint %s is gone or damaged", stage.checkpoint());
                        return files.get(stage);
                    })
                    .toList();
        }
    }
}
