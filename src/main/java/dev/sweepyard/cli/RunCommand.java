package dev.sweepyard.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.store.Sweep;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description =
                "Run a sweep to its end and print the leaderboard. Starts a server unless one is up. After an interruption it carries on.")
final class RunCommand implements Callable<Integer> {
    // Each request takes a core from the training threads for a moment, and they wait for each other.
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration OUTAGE_LIMIT = Duration.ofMinutes(2);

    @Parameters(paramLabel = "SWEEP.yaml", description = "The sweep file.")
    Path file;

    @Mixin
    SweepFlags flags;

    @Mixin
    OutputFolder out;

    @Mixin
    WorkerCount workers;

    @Mixin
    OutputFormat format;

    private volatile @Nullable Long submitted;
    private volatile boolean over;

    @Override
    public Integer call() throws IOException {
        LocalSweep sweep = LocalSweep.read(file, flags);
        out.prepare();
        try (ServerOnDemand server = new ServerOnDemand("--workers=" + workers.value())) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> sayHowToCarryOn(server)));
            try {
                follow(sweep, server);
            } finally {
                over = true;
            }
            return ResultsCommand.show(server.client(), String.valueOf(submitted), out, format);
        }
    }

    private void follow(LocalSweep sweep, ServerOnDemand server) throws IOException {
        ApiClient api = server.client();
        long id = sweep.submit(api, true, Map.of()).id();
        submitted = id;
        Terminal.note(api.dashboardLink("/sweeps/" + id));
        for (SweepProgress earlier : api.get("sweeps", SweepProgress[].class)) {
            if (earlier.id() < id && earlier.state().equals(Sweep.RUNNING)) {
                Terminal.note(
                        "notice: Sweep %d (%s) is unfinished and shares the workers. `sweepyard pause %d` holds it back."
                                .formatted(earlier.id(), earlier.name(), earlier.id()));
            }
        }
        watch(server, id);
    }

    private void sayHowToCarryOn(ServerOnDemand server) {
        Long id = submitted;
        if (over) {
            return;
        } else if (id == null) {
            Terminal.farewell("Interrupted; run the same command again to start the sweep.");
        } else if (server.isOwn()) {
            Terminal.farewell("Interrupted. Saving the runs under way and stopping the server ...");
            server.close();
            Terminal.note("Your work is kept; run the same command again to carry on.");
        } else {
            Terminal.farewell(
                    "Interrupted. Sweep %1$d goes on at the server; run the same command again to follow it, or `sweepyard cancel %1$d`."
                            .formatted(id));
        }
    }

    /** If the server was another command's and goes away with it, this one starts its own. */
    private static void watch(ServerOnDemand server, long id) throws IOException {
        ProgressDisplay display = new ProgressDisplay(id);
        ApiClient api = server.client();
        Instant answered = Instant.now();
        while (true) {
            try {
                SweepProgress progress = api.get("sweeps/" + id + "/progress", SweepProgress.class);
                display.update(api, progress);
                if (progress.ended()) {
                    return;
                }
                answered = Instant.now();
            } catch (IOException e) {
                if (Instant.now().isAfter(answered.plus(OUTAGE_LIMIT))) {
                    throw e;
                }
                api = server.client();
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }
}
