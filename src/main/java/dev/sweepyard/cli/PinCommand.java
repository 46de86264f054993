package dev.sweepyard.cli;

import dev.sweepyard.data.Json;
import dev.sweepyard.store.Summaries;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "pin", description = "Keep a trial's checkpoints, whatever its rank.")
final class PinCommand implements Callable<Integer> {
    @Parameters(paramLabel = "TRIAL", description = "A trial's id.")
    long trial;

    @Option(names = "--remove", description = "Let them be collected again.")
    boolean remove;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            Summaries.TrialSummary after = Json.read(
                    server.client().send(remove ? "DELETE" : "PUT", "trials/" + trial + "/pin", "text/plain", ""),
                    Summaries.TrialSummary.class);
            format.print(
                    after,
                    () -> Terminal.print("Trial " + trial + " is " + (remove ? "no longer pinned." : "pinned.")
                            + (!remove && after.collected()
                                    ? " Its checkpoints have been collected already. Submit it under 'trials' to train it again."
                                    : "")));
        }
        return 0;
    }
}
