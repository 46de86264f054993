package dev.sweepyard.cli;

import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.store.Sweep;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "cancel",
        description = "End a sweep's open trials now. Those that have finished still make its ensemble.")
final class CancelCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SWEEP", description = "A sweep's id or name.")
    String sweep;

    @Override
    public Integer call() throws IOException {
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            ApiClient api = server.client();
            SweepProgress before = api.get("sweeps/" + ApiClient.encode(sweep) + "/progress", SweepProgress.class);
            api.post("sweeps/" + before.id() + "/cancel", "text/plain", "");
            Terminal.print("Sweep " + before.id() + " (" + before.name() + ") "
                    + (before.state().equals(Sweep.RUNNING) ? "is cancelled." : "had ended already."));
        }
        return 0;
    }
}
