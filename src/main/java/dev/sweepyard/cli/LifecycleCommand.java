package dev.sweepyard.cli;

import dev.sweepyard.data.Json;
import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.store.Sweep;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The commands that change a sweep's state. Each posts to the path of its own name. */
abstract class LifecycleCommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Parameters(paramLabel = "SWEEP", description = "A sweep's id or name.")
    String sweep;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            SweepProgress after = Json.read(
                    server.client()
                            .send("POST", "sweeps/" + ApiClient.encode(sweep) + "/" + command.name(), "text/plain", ""),
                    SweepProgress.class);
            format.print(
                    after,
                    () -> Terminal.print(("Sweep " + after.id() + " (" + after.name() + ") is "
                                    + (after.endReason() != null
                                                    && after.state().equals(Sweep.RUNNING)
                                            ? "finishing its open trials"
                                            : after.state())
                                    + ". " + Objects.toString(after.endReason(), ""))
                            .strip()));
            server.noteIfNothingWillRun(after.state().equals(Sweep.RUNNING));
        }
        return 0;
    }

    @Command(
            name = "pause",
            description = "Start no more of a sweep's runs until it is resumed. Those under way go on.")
    static final class Pause extends LifecycleCommand {}

    @Command(name = "resume", description = "Go on with a paused, stopped or cancelled sweep.")
    static final class Resume extends LifecycleCommand {}

    @Command(name = "stop", description = "Let the trials that have begun finish, then make the ensemble.")
    static final class Stop extends LifecycleCommand {}

    @Command(
            name = "cancel",
            description = "End a sweep's open trials now. Those that have finished still make its ensemble.")
    static final class Cancel extends LifecycleCommand {}

    @Command(name = "retry", description = "Run a sweep's failed trials again.")
    static final class Retry extends LifecycleCommand {}
}
