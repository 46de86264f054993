package dev.sweepyard.cli;

import com.google.common.io.MoreFiles;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Folders;
import dev.sweepyard.store.Errands;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Callable;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write a run, a TAPT stage or an ensemble as a model folder.")
final class ExportCommand implements Callable<Integer> {
    private record Outcome(String model, String folder) {}

    @Parameters(
            paramLabel = "MODEL",
            description = "run:ID, run:ID/tapt, trial:ID, ensemble:NAME, or a sweep's id or name for its ensemble.")
    String model;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            required = true,
            description = "The folder to write: a new or an empty one.")
    Path out;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        Path folder = out.toAbsolutePath().normalize();
        String[] present = folder.toFile().list();
        if (Files.exists(folder) && (present == null || present.length > 0)) {
            throw new BadInputException("--out " + out + " exists and is not an empty folder. Give a new one.");
        }
        // The folder gets its name only when it is whole.
        Path partial = OutputFolder.create(
                Path.of(folder + ".partial-" + ProcessHandle.current().pid()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> discard(partial)));
        try (ServerOnDemand server = ServerOnDemand.forResults(1)) {
            ApiClient api = server.client();
            String started = api.send("POST", "jobs/export?model=" + ApiClient.encode(model), "text/plain", "");
            Errands.Status job = RemoteJob.collect(api, started, zip -> unpack(zip, partial));
            Files.move(partial, folder, StandardCopyOption.ATOMIC_MOVE);
            format.print(
                    new Outcome(job.model(), out.toString()),
                    () -> Terminal.print(
                            "Exported " + job.model() + " to " + out + ". Its README.md says how to load it."));
        }
        return 0;
    }

    private static void unpack(InputStream download, Path folder) throws IOException {
        ZipInputStream zip = new ZipInputStream(new BufferedInputStream(download));
        for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
            Path file = folder.resolve(entry.getName()).normalize();
            if (!file.startsWith(folder)) {
                throw new IOException("The server sent a file that lies outside the export: " + entry.getName());
            }
            MoreFiles.createParentDirectories(file);
            Files.copy(zip, file);
        }
    }

    private static void discard(Path partial) {
        try {
            Folders.deleteIfPresent(partial);
        } catch (IOException e) {
            Terminal.note("The unfinished export " + partial + " could not be removed.");
        }
    }
}
