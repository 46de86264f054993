package dev.sweepyard.cli;

import com.google.common.primitives.Ints;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command. Only {@code serve} and {@code worker} start Quarkus; the others are its clients. */
@QuarkusMain
@Command(
        name = "sweepyard",
        description = "Hyperparameter sweeps that also do the training.",
        subcommands = {
            InitCommand.class,
            CheckCommand.class,
            RunCommand.class,
            ServeCommand.class,
            WorkerCommand.class,
            SubmitCommand.class,
            StatusCommand.class,
            ResultsCommand.class,
            LifecycleCommand.Pause.class,
            LifecycleCommand.Resume.class,
            LifecycleCommand.Stop.class,
            LifecycleCommand.Cancel.class,
            LifecycleCommand.Retry.class,
            UpdateCommand.class,
            DeleteCommand.class,
            PinCommand.class,
            EnsembleCommand.class,
            PredictCommand.class,
            ExportCommand.class,
            SqlCommand.class,
            SchemaCommand.class,
            CompletionCommand.class
        })
public final class Main {
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;

    private static final int NARROWEST_HELP = 60;
    private static final int WIDEST_HELP = 110;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String... arguments) {
        // Until Quarkus has started, its log manager would queue every library's debug output.
        Logger.getLogger("").setLevel(Level.SEVERE);
        CommandLine command = new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(Ints.constrainToRange(Terminal.columns(), NARROWEST_HELP, WIDEST_HELP))
                .setParameterExceptionHandler((mistake, given) -> Failures.ofUsage(mistake))
                .setExecutionExceptionHandler((failure, failed, parsed) -> Failures.ofWork(failure));
        if (arguments.length == 0) {
            command.usage(Terminal.ERR);
            System.exit(BAD_INPUT);
        }
        int code = command.execute(arguments);
        ApiClient.releaseThreads();
        // A full disk or a closed pipe has cut the result short.
        System.exit(code == 0 && Terminal.OUT.checkError() ? FAILED : code);
    }
}
