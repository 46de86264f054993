package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs short commands to their end. */
final class Programs {
    /** The output holds the errors too. */
    record Ended(int exitCode, String output) {}

    private Programs() {}

    static Ended attempt(List<String> command) throws IOException {
        Path log = Files.createTempFile("sweepyard-program", ".log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            await().atMost(Installation.PATIENCE).until(() -> !process.isAlive());
            return new Ended(process.exitValue(), Files.readString(log));
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }

    /** The output of a command that must succeed. */
    static String output(List<String> command) throws IOException {
        Ended ended = attempt(command);
        assertThat(ended.exitCode()).as("%s: %s", command, ended.output()).isZero();
        return ended.output();
    }

    static String ofJdk(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
