package dev.sweepyard.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import dev.sweepyard.artifact.ArtifactStore;
import dev.sweepyard.pretraining.Tapt;
import dev.sweepyard.recipe.RelationDefinition;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.RunSpec.Kind;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.relation.RelationTask;
import dev.sweepyard.similarity.SimilarityTask;
import dev.sweepyard.store.LeaseLostException;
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
import dev.sweepyard.train.StageListener;
import dev.sweepyard.train.StageResult;
import dev.sweepyard.train.Task;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Takes a run through its stages, computing those that nobody has computed before. */
@ApplicationScoped
class RunExecutor {
    private static final ImmutableMap<String, BiFunction<RunInputs, Groundwork, Task>> TASKS = ImmutableMap.of(
            SimilarityDefinition.NAME,
            (run, groundwork) -> new SimilarityTask(run),
            RelationDefinition.NAME,
            RelationTask::new);

    private final Runs runs;
    private final Stages stages;
    private final Predictions predictions;
    private final ArtifactStore artifacts;
    private final Supplies supplies;
    private final Rungs rungs;
    private final Ledger ledger;

    RunExecutor(
            Runs runs,
            Stages stages,
            Predictions predictions,
            ArtifactStore artifacts,
            Supplies supplies,
            Rungs rungs,
            Ledger ledger) {
        this.runs = runs;
        this.stages = stages;
        this.predictions = predictions;
        this.artifacts = artifacts;
        this.supplies = supplies;
        this.rungs = rungs;
        this.ledger = ledger;
    }

    void execute(Job job, String worker) throws IOException {
        new Execution(job, worker).run();
    }

    private final class Execution {
        private final Job job;
        private final RunSpec spec;
        private final Lineage lineage;
        private final Optional<EarlyStopping> earlyStopping;
        // A run whose stages are all stored needs neither its model nor its data.
        private final Supplier<RunInputs> inputs;
        private final Supplier<Task> task;
        private final Supplier<Task> firstPassTask;

        Execution(Job job, String worker) {
            this.job = job;
            this.spec = runs.spec(job.lease().run());
            this.lineage = new Lineage(spec);
            SweepFile file = rungs.sweepOf(job.lease().run()).file();
            this.earlyStopping = Optional.ofNullable(file.hyperband())
                    .map(rule -> new EarlyStopping(rule, file.metric(), job.lease(), rungs, ledger));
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
            for (RunSpec.Stage stage : lineage.plan()) {
                Optional<Stages.Finished> stored =
                        stages.find(stage.key()).filter(found -> artifacts.exists(found.checkpoint()));
                if (stored.isPresent()) {
                    stages.link(
                            job.lease(), lineage.nextPosition(), stored.get().id());
                    judge(stage)
                            .ifPresent(rule -> stages.curve(stored.get().id())
                                    .forEach(point -> rule.hear(
                                            new Progress(point.step(), point.steps(), point.epoch()),
                                            point.metrics(),
                                            lineage.nextIsLastTraining())));
                }
                lineage.add(stored.isPresent() ? stored.get() : compute(stage));
                judge(stage).ifPresent(EarlyStopping::stageEnded);
            }
            ledger.finish(job.lease(), lineage.bestPosition(Kind.FINE_TUNING), lineage.runMetrics());
        }

        private Optional<EarlyStopping> judge(RunSpec.Stage stage) {
            return earlyStopping.filter(rule -> stage.kind() == Kind.FINE_TUNING);
        }

        private Task newTask(Settings settings) {
            Groundwork groundwork = new Groundwork(
                    paths(lineage.parents(Kind.TAPT)),
                    () -> bestPredictions(Kind.FIRST_PASS, Split.VALIDATION),
                    job::checkWanted);
            return requireNonNull(TASKS.get(spec.task())).apply(inputs.get().with(settings), groundwork);
        }

        private Stages.Finished compute(RunSpec.Stage stage) throws IOException {
            RunInputs run = inputs.get();
            int count = lineage.plan().size();
            String title =
                    (count == 1 ? "" : "stage " + lineage.nextPosition() + "/" + count + " ") + stage.objective();
            job.doing(title);
            job.takeShareOfCores();
            long id = stages.begin(job.lease(), lineage.nextPosition(), stage.key());
            String checkpoint = ArtifactStore.checkpointName(
                    stage.key(), job.lease().attempt(), stage.kind() == Kind.DECODING ? "json" : "safetensors");
            StageResult result = artifacts.put(checkpoint, file -> {
                StageInputs stageInputs = new StageInputs(
                        run,
                        stage.settings(),
                        lineage.count(stage.kind()),
                        paths(lineage.parents(stage.kind())),
                        file,
                        listener(id, title, judge(stage)));
                return switch (stage.kind()) {
                    case TAPT -> Tapt.run(stageInputs);
                    case FIRST_PASS -> FineTuning.run(stageInputs, firstPassTask.get());
                    case FINE_TUNING -> FineTuning.run(stageInputs, task.get());
                    case DECODING ->
                        Decoding.run(
                                stageInputs,
                                task.get(),
                                bestPredictions(Kind.FINE_TUNING, Split.VALIDATION),
                                bestPredictions(Kind.FINE_TUNING, Split.TEST));
                };
            });
            Stages.Finished finished = new Stages.Finished(id, checkpoint, result.metrics());
            try {
                ledger.finishStage(job.lease(), finished, result, run.splits());
            } catch (LeaseLostException e) {
                artifacts.delete(checkpoint);
                throw e;
            }
            return finished;
        }

        private StageListener listener(long stage, String title, Optional<EarlyStopping> judge) {
            return new StageListener() {
                @Override
                public void report(Progress progress, Map<String, Double> metrics) {
                    job.doing(title);
                    stages.report(job.lease(), stage, progress.step(), progress.steps(), progress.epoch(), metrics);
                    judge.ifPresent(rule -> rule.hear(progress, metrics, lineage.nextIsLastTraining()));
                }

                @Override
                public void checkWanted() {
                    job.checkWanted();
                    job.takeShareOfCores();
                }
            };
        }

        private double[][] bestPredictions(Kind kind, Split split) {
            return predictions.ofStages(List.of(lineage.best(kind).id()), split);
        }

        private List<Path> paths(List<Stages.Finished> finished) {
            return finished.stream()
                    .map(stage -> artifacts.path(stage.checkpoint()))
                    .toList();
        }
    }
}
