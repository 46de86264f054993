package dev.sweepyard.cli;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.embedded.Bundle;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.recipe.Predictor;
import dev.sweepyard.recipe.Submission;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.store.Errands;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "predict", description = "Predict new rows with a sweep's ensemble, a run, or an exported folder.")
final class PredictCommand implements Callable<Integer> {
    private record Outcome(String model, long rows, String file) {}

    @Parameters(
            index = "0",
            paramLabel = "MODEL",
            description = "A sweep's id or name, ensemble:NAME, trial:ID, run:ID, or a folder that export wrote.")
    String model;

    @Parameters(
            index = "1",
            paramLabel = "FILE",
            description = "The rows, in any layout that training reads. Labels are ignored.")
    Path file;

    @Option(names = "--out", paramLabel = "DIR", required = true, description = "Write predictions.csv to this folder.")
    Path out;

    @Mixin
    DialectFlags dialect;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        // Refuses a missing file before any server starts.
        DataFile.at(file);
        Path folder = Path.of(model);
        Path target = OutputFolder.create(out).resolve("predictions.csv");
        if (Files.exists(target) && Files.isSameFile(target, file)) {
            throw new BadInputException("The predictions would replace " + file + ". Give another --out.");
        }
        if (Files.exists(out.resolve("summary.json"))) {
            throw new BadInputException(
                    out + " holds a sweep's results, whose predictions.csv would be replaced. Give another --out.");
        }
        // An earlier file stays until this one is whole.
        Path partial = Path.of(target + ".partial");
        partial.toFile().deleteOnExit();
        Outcome outcome = Files.exists(folder.resolve(ModelFiles.MANIFEST))
                ? new Outcome("the folder " + folder, inThisProcess(folder, partial), target.toString())
                : onWorkers(partial, target);
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        format.print(
                outcome,
                () -> Terminal.print(
                        "Predicted " + outcome.rows() + (outcome.rows() == 1 ? " row with " : " rows with ")
                                + outcome.model() + ", into " + target + "."));
        return 0;
    }

    private Outcome onWorkers(Path partial, Path target) throws IOException {
        if (model.matches("\\.{0,2}/.*|.*(/|\\.zip)") || Files.exists(Path.of(model, ModelFiles.CONFIG))) {
            throw new BadInputException(
                    "There is no " + Path.of(model, ModelFiles.MANIFEST)
                            + ". Name the folder of a run or an ensemble, as `sweepyard export` wrote it. A TAPT stage predicts nothing.");
        }
        try (ServerOnDemand server = ServerOnDemand.forResults(1)) {
            ApiClient api = server.client();
            String started = api.upload(
                    "POST",
                    "jobs/predict?model=" + ApiClient.encode(model) + "&" + dialect.asQuery(),
                    Map.of("file", file),
                    Json.MAPPER.createObjectNode(),
                    Map.of());
            Errands.Status job = RemoteJob.collect(
                    api, started, result -> Files.copy(result, partial, StandardCopyOption.REPLACE_EXISTING));
            return new Outcome(job.model(), job.rows(), target.toString());
        }
    }

    private long inThisProcess(Path folder, Path partial) throws IOException {
        try (Predictor predictor = Bundle.load(
                                "dev.sweepyard.serving.FolderLoader",
                                Predictor.Loader.class,
                                "models",
                                "Name a sweep on the server")
                        .open(folder);
                Writer csv = Files.newBufferedWriter(partial);
                RowProgress progress = new RowProgress()) {
            Submission submission = predictor.submission();
            TaskDefinition task = Tasks.named(submission.task());
            DataFile rows = DataFile.at(file, file.toString(), dialect.forTask(task.name()));
            // Reading costs little beside predicting, and a mistake in the last row should not show after an hour.
            AtomicLong total = new AtomicLong();
            task.readInputs(rows, row -> total.incrementAndGet());
            AtomicLong done = new AtomicLong();
            csv.write(submission.header());
            task.readInputParts(rows, part -> {
                progress.show("predicting", done.getAndAdd(part.size()), total.get());
                try {
                    csv.write(submission.lines(part.stream().map(Row::id).toList(), predictor.predict(part)));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            return total.get();
        }
    }
}
