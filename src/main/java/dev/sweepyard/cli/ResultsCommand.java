package dev.sweepyard.cli;

import dev.sweepyard.data.Json;
import dev.sweepyard.store.Summaries.SweepSummary;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "results", description = "Print a sweep's leaderboard and ensemble.")
final class ResultsCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SWEEP", description = "A sweep's id or name.")
    String sweep;

    @Mixin
    OutputFolder out;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            return show(server.client(), sweep, out, format);
        }
    }

    /** Returns the exit code. */
    static int show(ApiClient api, String sweep, OutputFolder out, OutputFormat format) throws IOException {
        String json = api.get("sweeps/" + ApiClient.encode(sweep));
        SweepSummary summary = Json.read(json, SweepSummary.class);
        format.print(summary, () -> Report.print(summary));
        out.write(
                api,
                json,
                Optional.ofNullable(summary.ensemble()).map(ensemble -> "ensembles/" + ensemble.id() + "/predictions"));
        if (summary.error() != null) {
            Terminal.note("error: " + summary.error());
            return Main.FAILED;
        }
        return 0;
    }
}
