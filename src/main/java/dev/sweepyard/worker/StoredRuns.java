package dev.sweepyard.worker;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.artifact.ArtifactStore;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.Folders;
import dev.sweepyard.hub.DownloadListener;
import dev.sweepyard.hub.HubSettings;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.hub.Models;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.RunReference;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.serving.ModelCard;
import dev.sweepyard.serving.ModelWriter;
import dev.sweepyard.serving.TaskKind;
import dev.sweepyard.serving.TrainedRun;
import dev.sweepyard.store.Datasets;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Targets;
import dev.sweepyard.train.Decoding;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Puts finished runs together from the database, the artifact store and their pretrained models. */
@ApplicationScoped
class StoredRuns {
    private static final Duration UNUSED_MODEL_LIFE = Duration.ofDays(7);

    private final Runs runs;
    private final Targets targets;
    private final Datasets datasets;
    private final ArtifactStore artifacts;
    private final Scratch runModels;
    private final Models models = new Models(HubSettings.from(System.getenv()));

    StoredRuns(Runs runs, Targets targets, Datasets datasets, ArtifactStore artifacts, ServerConfig config) {
        this.runs = runs;
        this.targets = targets;
        this.datasets = datasets;
        this.artifacts = artifacts;
        this.runModels = new Scratch(config.home().resolve("run-models"), UNUSED_MODEL_LIFE);
    }

    /** A pinned model's files. One that is itself a run is written out as a model once on each machine. */
    ModelFiles model(PinnedModel pinned, DownloadListener listener) throws IOException {
        Optional<RunReference> run = RunReference.parse(pinned.source());
        if (run.isEmpty()) {
            return models.fetch(pinned, listener);
        }
        Path folder = runModels.root().resolve(pinned.revision());
        if (!Files.exists(folder)) {
            Path partial = runModels.newFolder();
            try (ArtifactStore.Loan loan = artifacts.loan()) {
                new ModelWriter(gather(run.get(), loan, listener), partial).writeAsPretrained();
                Files.move(partial, folder, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException | RuntimeException e) {
                Folders.deleteIfPresent(partial);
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
                        spec.settings()
                                .with(
                                        TrainingParameters.MODEL_NAME,
                                        spec.model().shortName()),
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
}
