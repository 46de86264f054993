package dev.sweepyard.cli;

import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.store.Summaries.WorkerSummary;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Show the progress of one sweep, or all sweeps and workers.")
final class StatusCommand implements Callable<Integer> {
    record Overview(SweepProgress[] sweeps, WorkerSummary[] workers) {}

    @Parameters(paramLabel = "SWEEP", arity = "0..1", description = "A sweep's id or name.")
    @Nullable
    String sweep;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            ApiClient api = server.client();
            if (sweep != null) {
                SweepProgress progress =
                        api.get("sweeps/" + ApiClient.encode(sweep) + "/progress", SweepProgress.class);
                format.print(progress, () -> {
                    printSweeps(progress);
                    Optional.ofNullable(progress.endReason()).ifPresent(reason -> Terminal.print("\n" + reason));
                });
            } else {
                Overview all = new Overview(
                        api.get("sweeps", SweepProgress[].class), api.get("workers", WorkerSummary[].class));
                format.print(all, () -> {
                    printSweeps(all.sweeps());
                    Terminal.print("");
                    printWorkers(all.workers());
                });
            }
        }
        return 0;
    }

    private static void printSweeps(SweepProgress... sweeps) {
        if (sweeps.length == 0) {
            Terminal.print("There is no sweep yet. `sweepyard submit SWEEP.yaml` adds one.");
            return;
        }
        List<List<String>> lines = new ArrayList<>(List.of(List.of("sweep", "name", "state", "trials", "best", "now")));
        for (SweepProgress progress : sweeps) {
            lines.add(List.of(
                    String.valueOf(progress.id()),
                    progress.name(),
                    progress.state(),
                    progress.count(),
                    progress.metric() + " " + Terminal.number(progress.bestScore()),
                    Stream.concat(
                                    new Gauges()
                                            .read(progress, Instant.now()).stream()
                                                    .skip(1)
                                                    .map(Gauges.Gauge::plain),
                                    Stream.ofNullable(progress.unfit()))
                            .collect(Collectors.joining(" | "))));
        }
        Terminal.table(lines);
    }

    private static void printWorkers(WorkerSummary... workers) {
        if (workers.length == 0) {
            Terminal.print("No worker is running.");
            return;
        }
        List<List<String>> lines = new ArrayList<>(List.of(List.of("worker", "host", "device", "run", "")));
        for (WorkerSummary worker : workers) {
            lines.add(List.of(
                    worker.id(),
                    worker.host(),
                    worker.device() + " " + worker.precision() + ", " + (worker.memory() >> 30) + " GB",
                    Objects.toString(worker.run(), "idle"),
                    Objects.toString(worker.warning(), "")));
        }
        Terminal.table(lines);
    }
}
