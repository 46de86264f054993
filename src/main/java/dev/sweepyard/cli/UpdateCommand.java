package dev.sweepyard.cli;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.store.Summaries.Receipt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "update",
        description =
                "Change a sweep, by a new file or by options such as --run-cap. Its trials stay, and one that had ended goes on.")
final class UpdateCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "SWEEP", description = "A sweep's id or name.")
    String sweep;

    @Parameters(index = "1", arity = "0..1", paramLabel = "SWEEP.yaml", description = "The new sweep file.")
    @Nullable
    Path file;

    @Mixin
    SweepFlags flags;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        if (file == null && flags.overrides().isEmpty()) {
            throw new BadInputException("Give a new sweep file, or an option such as --run-cap 40.");
        }
        if (file != null && !Files.isRegularFile(file)) {
            throw new BadInputException(file + ": there is no such file. Check the path.");
        }
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            String path = "sweeps/" + ApiClient.encode(sweep);
            String receipt = file == null
                    ? server.client()
                            .send(
                                    "PATCH",
                                    path,
                                    "application/json",
                                    flags.overrides().toString())
                    : server.client()
                            .upload(
                                    "PUT",
                                    path + "/file?base=" + ApiClient.encode(LocalSweep.folderOf(file)),
                                    Map.of("sweep", file),
                                    flags.overrides(),
                                    Map.of());
            Receipt changed = Json.read(receipt, Receipt.class);
            format.print(changed, () -> LocalSweep.announce("Changed", changed));
            server.noteIfNothingWillRun(true);
        }
        return 0;
    }
}
