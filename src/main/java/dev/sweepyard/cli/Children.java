package dev.sweepyard.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Starts this application again as a child process, which ends when its parent does, however that happens. */
final class Children {
    static final String FLAG = "--supervised";

    /** Longer than a worker may take, by default, to save its run. */
    static final Duration STOP_WAIT = Duration.ofSeconds(115);

    private Children() {}

    static ProcessBuilder command(String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        // A worker's inner loops need the optimising compiler that clients and servers do without.
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> !(arguments[0].equals("worker") && option.startsWith("-XX:TieredStopAtLevel")))
                .forEach(command::add);
        command.addAll(List.of("-jar", System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        command.add(FLAG);
        return new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    static void stop(Process child) {
        child.destroy();
        try {
            Uninterruptibles.getUninterruptibly(child.onExit(), STOP_WAIT);
        } catch (ExecutionException | TimeoutException e) {
            child.destroyForcibly();
        }
    }

    /** In the child: its standard input is a pipe that closes when the parent is gone. */
    static void exitWithParent() {
        Thread watcher = new Thread(
                () -> {
                    try {
                        System.in.transferTo(OutputStream.nullOutputStream());
                    } catch (IOException e) {
                        Terminal.note("The pipe to the parent process broke: " + e.getMessage());
                    }
                    System.exit(0);
                },
                "parent watcher");
        watcher.setDaemon(true);
        watcher.start();
    }
}
