package dev.sweepyard.cli;

import dev.sweepyard.data.BadInputException;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.IOException;
import java.nio.file.FileSystemException;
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
            SqlCommand.class,
            SchemaCommand.class
        })
public final class Main {
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String... arguments) {
        // Until Quarkus has started, its log manager would queue every library's debug output.
        Logger.getLogger("").setLevel(Level.SEVERE);
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure))
                .execute(arguments));
    }

    private static int report(Exception failure) {
        if (!(failure instanceof BadInputException || failure instanceof IOException)) {
            failure.printStackTrace(Terminal.ERR);
            return FAILED;
        }
        // A file system's message is only the path.
        Terminal.note("error: " + (failure instanceof FileSystemException ? failure.toString() : failure.getMessage()));
        return failure instanceof BadInputException ? BAD_INPUT : FAILED;
    }
}
