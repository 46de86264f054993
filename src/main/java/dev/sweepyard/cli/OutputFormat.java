package dev.sweepyard.cli;

import dev.sweepyard.data.Json;
import picocli.CommandLine.Option;

/** The {@code --json} option. */
final class OutputFormat {
    @Option(names = "--json", description = "Print the result as one JSON document.")
    boolean json;

    /** Prints a command's result: the value under {@code --json}, and otherwise whatever {@code forPeople} prints. */
    void print(Object result, Runnable forPeople) {
        if (json) {
            Terminal.json(Json.tree(result));
        } else {
            forPeople.run();
        }
    }
}
