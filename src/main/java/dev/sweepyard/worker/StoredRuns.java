package dev.sweepyard.worker;

import dev.sweepyard.serving.ModelWriter;
import dev.sweepyard.serving.ModelCard;
import dev.sweepyard.recipe.TrainingParameters;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import dev.sweepyard.artifact.ArtifactStore;
import java.util.function.BiConsumer;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.store.Datasets;
import dev.sweepyard.train.Decoding;
import dev.sweepyard.hub.DownloadListener;
import java.time.Duration;
import java.nio.file.attribute.FileTime;
import java.nio.file.Files;
import dev.sweepyard.hub.HubSettings;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.hub.Models;
import com.google.common.io.MoreFiles;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import java.nio.file.Path;
import dev.sweepyard.hub.PinnedModel;
import com.google.common.io.RecursiveDeleteOption;
import dev.sweepyard.recipe.RunReference;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.store.Runs;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.recipe.Splits;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import dev.sweepyard.store.Targets;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.serving.TaskKind;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.serving.TrainedRun;
import java.util.TreeMap;
import static java.util.Objects.requireNonNull;
/** Puts finished runs together from the database, the artifact store and their pretrained models. */
@ApplicationScoped
class StoredRuns {
    private static final Duration UNUSED_MODEL_LIFE = Duration.ofDays(7);

    private final Runs runs;
    private final Targets targets;
    private final Datasets datasets;
    private final ArtifactStore artifacts;
    private final Path runModels;
    private final Models models = new Models(HubSettings.from(System.getenv()));

    StoredRuns(Runs runs, Targets targets, Datasets datasets, ArtifactStore artifacts, ServerConfig config) {
        this.runs = runs;
        this.targets = targets;
        this.datasets = datasets;
        this.artifacts = artifacts;
        this.runModels = config.home().resolve("run-models");
    }

    /** A pinned model's files. One that is itself a run is written out as a model once on each machine. */
    ModelFiles model(PinnedModel pinned, DownloadListener listener) throws IOException {
        Optional<RunReference> run = RunReference.parse(pinned.source());
        if (run.isEmpty()) {
            return models.fetch(pinned, listener);
        }
        Path folder = runModels.resolve(pinned.revision());
        if (!Files.exists(folder)) {
            dropUnusedModels();
            Path partial = Files.createTempDirectory(runModels, "partial");
            try (ArtifactStore.Loan loan = artifacts.loan()) {
                new ModelWriter(gather(run.get(), loan, listener), partial).writeAsPretrained();
                Files.move(partial, folder, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException | RuntimeException e) {
                MoreFiles.deleteRecursively(partial, RecursiveDeleteOption.ALLOW_INSECURE);
                // Another worker of this machine may have been quicker.
                if (!Files.exists(folder)) {
                    throw e;
                }
            }
        }
        Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
        return new ModelFiles(pinned.source(), folder);
    }

    TrainedRun gather(RunReference reference, ArtifactStore.Loan loan, DownloadListener listener) throws IOException {
        RunSpec spec = runs.spec(reference.run());
        List<Path> checkpoints = new ArrayList<>();
        Map<String, Double> fitted = new TreeMap<>();
        for (Targets.Layer layer : targets.layers(reference)) {
            if (layer.kind() == RunSpec.Kind.DECODING) {
                fitted.putAll(Decoding.fittedAmong(layer.metrics()));
            } else {
                checkpoints.add(loan.fetch(requireNonNull(layer.checkpoint()), layer.checksum()));
            }
        }
        TaskDefinition task = Tasks.named(spec.task());
        ModelFiles model = model(spec.model(), listener);
        Splits splits = spec.data().load(task, datasets::rows);
        return new TrainedRun(
                model,
                checkpoints,
                new TrainedRun.Description(
                        spec.task(),
                        // A folder's path is the operator's business, and no part of an export.
                        spec.settings().with(TrainingParameters.MODEL_NAME, spec.model().shortName()),
                        splits.labels(),
                        TaskKind.of(task).facts().of(spec.settings(), model.config(), splits.train()),
                        fitted,
                        spec.model().revision()));
    }

    ModelCard.Origin origin(RunReference reference) {
        RunSpec spec = runs.spec(reference.run());
        DataPlan plan = spec.data();
        Map<String, String> data = new LinkedHashMap<>();
        BiConsumer<String, @Nullable String> describe = (role, id) -> {
            if (id != null) {
                Datasets.Dataset set = datasets.get(id);
                data.put(role, set.name() + ", " + set.rowCount() + " rows");
            }
        };
        describe.accept("train", plan.train());
        data.put(
                "validation",
                plan.folds() > 0
                        ? "fold " + plan.fold() + " of " + plan.folds() + " of train"
                        : "a share of " + plan.holdout() + " of train");
        describe.accept("validation", plan.validation());
        describe.accept("test", plan.test());
        describe.accept("unlabelled", plan.unlabelled());
        return new ModelCard.Origin(
                reference,
                targets.sweepOf(reference.run()).name,
                spec.model(),
                data,
                targets.named(reference.text()).metrics());
    }

    private void dropUnusedModels() throws IOException {
        try (Stream<Path> folders = Files.list(Files.createDirectories(runModels))) {
            for (Path folder : folders.toList()) {
                if (folder.toFile().lastModified() < Instant.now().minus(UNUSED_MODEL_LIFE).toEpochMilli()
                        && Files.exists(folder)) {
                    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
                }
            }
        }
    }
}
