package dev.sweepyard.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "submit", description = "Submit a sweep to the running server, and print its id.")
final class SubmitCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SWEEP.yaml", description = "The sweep file.")
    Path file;

    @Override
    public Integer call() throws IOException {
        Terminal.print(String.valueOf(
                LocalSweep.read(file).submit(ApiClient.connect(), false).id()));
        return 0;
    }
}
