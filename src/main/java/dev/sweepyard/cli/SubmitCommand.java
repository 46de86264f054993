package dev.sweepyard.cli;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.store.Summaries.Receipt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "submit", description = "Submit a sweep to the running server, and print its id.")
final class SubmitCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SWEEP.yaml", description = "The sweep file.")
    Path file;

    @Mixin
    SweepFlags flags;

    @Option(
            names = "--idempotency-key",
            paramLabel = "KEY",
            description = "Submitting again with this key makes no second sweep.")
    @Nullable
    String key;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        if (key != null && !key.matches("\\p{Graph}+")) {
            throw new BadInputException(
                    "--idempotency-key goes in an HTTP header, so it must be ASCII without spaces.");
        }
        Receipt receipt = LocalSweep.read(file, flags)
                .submit(ApiClient.connect(), false, key == null ? Map.of() : Map.of("Idempotency-Key", key));
        format.print(receipt, () -> Terminal.print(String.valueOf(receipt.id())));
        return 0;
    }
}
