package dev.sweepyard.cli;

import dev.sweepyard.data.BadInputException;
import picocli.CommandLine.Option;

/** The {@code --workers} option. */
final class WorkerCount {
    private static final int MAX = 64;

    @Option(
            names = "--workers",
            paramLabel = "N",
            defaultValue = "1",
            description = "Worker processes for the server to start. They divide the cores. Default: 1.")
    int count;

    int value() {
        if (count < 0 || count > MAX) {
            throw new BadInputException("--workers must be from 0 to " + MAX + ", not " + count + ".");
        }
        return count;
    }
}
