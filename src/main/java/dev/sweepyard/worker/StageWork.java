package dev.sweepyard.worker;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import dev.sweepyard.artifact.ArtifactStore;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.store.Outages;
import dev.sweepyard.store.Retention;
import dev.sweepyard.store.RunLog;
import dev.sweepyard.store.Stages;
import dev.sweepyard.train.Progress;
import dev.sweepyard.train.Savepoint;
import dev.sweepyard.train.StageListener;
import dev.sweepyard.train.StageResult;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** One attempt at computing one stage: its curve, its savepoints and its checkpoint, as the database and the store get them. */
final class StageWork implements StageListener {
    /** What every stage of every run needs. */
    @Singleton
    record Services(
            Stages stages,
            ArtifactStore artifacts,
            Retention retention,
            RunLog log,
            Ledger ledger,
            ServerConfig config) {}

    private final Services services;
    private final Job job;
    private final RunSpec.Stage stage;
    private final BiConsumer<Progress, Map<String, Double>> judge;
    private final long id;
    private final Optional<Savepoint> start;
    private final Stopwatch sinceSave = Stopwatch.createStarted();
    private Optional<String> lastSavepoint;

    /** Carries on from the savepoint of an earlier attempt, if there is one and it is sound. */
    StageWork(
            Services services,
            Job job,
            RunSpec.Stage stage,
            int position,
            BiConsumer<Progress, Map<String, Double>> judge)
            throws IOException {
        this.services = services;
        this.job = job;
        this.stage = stage;
        this.judge = judge;
        Stages.Saved saved =
                services.stages().saved(job.lease().run(), position).orElse(null);
        this.start = saved == null
                ? Optional.empty()
                : services.artifacts()
                        .fetch(saved.savepoint(), saved.checksum())
                        .map(file -> new Savepoint(file, saved.savepointState()));
        this.lastSavepoint = Optional.ofNullable(saved).map(Stages.Saved::savepoint);
        if (saved != null && start.isPresent()) {
            this.id = saved.id();
            services.stages().takeOver(job.lease(), saved);
            note(stage.objective() + " carries on from step " + saved.savepointStep());
            replay(services.stages().curve(id), judge);
        } else {
            this.id = services.stages().begin(job.lease(), position, stage.key());
            note(stage.objective() + " begins");
        }
    }

    static void replay(List<Stages.Reported> curve, BiConsumer<Progress, Map<String, Double>> judge) {
        curve.forEach(point -> judge.accept(new Progress(point.step(), point.steps(), point.epoch()), point.metrics()));
    }

    /** Runs the stage, which writes its checkpoint to the path that it is given. */
    Stages.Finished compute(Splits splits, Function<Path, StageResult> work) throws IOException {
        String name = ArtifactStore.name(
                stage.key(), job.lease().attempt(), stage.kind() == RunSpec.Kind.DECODING ? "json" : "safetensors");
        ArtifactStore.Written<StageResult> written = put(name, work);
        Stages.Finished finished = new Stages.Finished(
                id, name, written.checksum(), false, written.result().metrics());
        job.persistently(() -> services.ledger().finishStage(job.lease(), finished, written.result(), splits));
        dropLastSavepoint();
        return finished;
    }

    @Override
    public void report(Progress progress, Map<String, Double> metrics) {
        job.checkWanted();
        job.persistently(() -> {
            services.stages().report(job.lease(), id, progress.step(), progress.steps(), progress.epoch(), metrics);
            judge.accept(progress, metrics);
        });
    }

    @Override
    public void checkWanted() {
        job.checkWanted();
        job.takeShareOfCores();
    }

    @Override
    public void checkStaying() {
        job.checkStaying();
        job.takeShareOfCores();
    }

    @Override
    public void evaluating(int batch, int batches) {
        job.evaluating(batch, batches);
    }

    @Override
    public void note(String remark) {
        job.persistently(
                () -> services.log().write(job.lease().run(), job.lease().attempt(), remark));
    }

    @Override
    public Optional<Savepoint> savepoint() {
        return start;
    }

    @Override
    public boolean saveIsDue() {
        return sinceSave.elapsed().compareTo(services.config().saveInterval()) >= 0;
    }

    /** A savepoint that cannot be written is no reason to give up training that may yet finish. */
    @Override
    public void save(int step, String state, Consumer<Path> tensors) {
        String name = ArtifactStore.name(stage.key(), job.lease().attempt(), step + ".savepoint");
        try {
            long checksum = put(name, file -> {
                        tensors.accept(file);
                        return true;
                    })
                    .checksum();
            job.persistently(
                    () -> services.stages().save(job.lease(), new Stages.Saved(id, name, checksum, step, state)));
            dropLastSavepoint();
            lastSavepoint = Optional.of(name);
        } catch (IOException | UncheckedIOException e) {
            note("step " + step + " could not be saved: "
                    + Throwables.getRootCause(e).getMessage());
        }
        sinceSave.reset().start();
    }

    private <T> ArtifactStore.Written<T> put(String name, Function<Path, T> writer) throws IOException {
        Runnable expect = () -> Outages.outlast(() -> services.retention().expect(name, job.lease()), () -> {});
        expect.run();
        ArtifactStore.Written<T> written = services.artifacts().put(name, writer);
        // Again, as the collector forgets the files of an attempt that it takes for dead.
        expect.run();
        return written;
    }

    private void dropLastSavepoint() throws IOException {
        if (lastSavepoint.isPresent()) {
            services.artifacts().delete(lastSavepoint.get());
        }
    }
}
