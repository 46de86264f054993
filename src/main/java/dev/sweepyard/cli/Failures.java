package dev.sweepyard.cli;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.data.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says in a line or two why a command failed, and gives its exit code. Only a bug gets a stack trace. */
final class Failures {
    private Failures() {}

    static int ofUsage(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        List<String> close =
                mistake instanceof UnmatchedArgumentException unknown ? unknown.getSuggestions() : List.of();
        Terminal.note("error: "
                + String.valueOf(mistake.getMessage()).replaceFirst("is not (a long|an int)$", "is not a whole number")
                + "\n"
                + (close.isEmpty() ? "" : "Did you mean " + close.get(0) + "? ")
                + "See `" + command.getCommandSpec().qualifiedName() + " --help`.");
        return Main.BAD_INPUT;
    }

    static int ofWork(Exception failure) {
        if (failure instanceof UncheckedIOException wrapper) {
            return ofWork(requireNonNull(wrapper.getCause()));
        }
        if (failure instanceof BadInputException || failure instanceof IOException) {
            Terminal.note("error: " + failure.getMessage() + missingReason(failure));
        } else {
            failure.printStackTrace(Terminal.ERR);
        }
        return failure instanceof BadInputException ? Main.BAD_INPUT : Main.FAILED;
    }

    /** A file system's message is often only the path. */
    private static String missingReason(Exception failure) {
        if (!(failure instanceof FileSystemException onFile) || onFile.getReason() != null) {
            return "";
        } else if (failure instanceof AccessDeniedException) {
            return ": permission denied.";
        } else if (failure instanceof NoSuchFileException) {
            return ": there is no such file or folder.";
        }
        return failure instanceof FileAlreadyExistsException ? ": a file is in the way." : ": it cannot be used.";
    }
}
