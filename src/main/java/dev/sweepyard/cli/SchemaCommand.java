package dev.sweepyard.cli;

import dev.sweepyard.sweep.SweepSchema;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "schema", description = "Print the sweep file's JSON Schema, for editors.")
final class SchemaCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        Terminal.print(SweepSchema.generate().toPrettyString());
        return 0;
    }
}
