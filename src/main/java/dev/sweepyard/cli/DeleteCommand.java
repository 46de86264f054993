package dev.sweepyard.cli;

import dev.sweepyard.store.Summaries;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        description = "Delete a sweep that has ended, with its results and the checkpoints that no other sweep uses.")
final class DeleteCommand implements Callable<Integer> {
    record Deleted(long id, String name) {}

    @Parameters(paramLabel = "SWEEP", description = "A sweep's id, or a name for the latest of that name.")
    String sweep;

    @Option(names = "--with-ensembles", description = "Also delete the named ensembles that draw on it.")
    boolean withEnsembles;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            ApiClient api = server.client();
            Summaries.SweepProgress found =
                    api.get("sweeps/" + ApiClient.encode(sweep) + "/progress", Summaries.SweepProgress.class);
            api.send("DELETE", "sweeps/" + found.id() + "?with_ensembles=" + withEnsembles, "text/plain", "");
            format.print(
                    new Deleted(found.id(), found.name()),
                    () -> Terminal.print("Sweep " + found.id() + " (" + found.name() + ") is deleted."));
        }
        return 0;
    }
}
