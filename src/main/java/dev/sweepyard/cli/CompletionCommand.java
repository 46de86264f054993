package dev.sweepyard.cli;

import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print tab completion for bash and zsh. Load it with: source <(sweepyard completion)")
final class CompletionCommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Override
    public Integer call() {
        Terminal.OUT.print(
                AutoComplete.bash(command.root().name(), command.root().commandLine()));
        return 0;
    }
}
