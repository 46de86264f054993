package dev.sweepyard.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Options that stand for keys of the sweep file, so that a W&B file can run as it is. */
final class SweepFlags {
    @Option(names = "--task", description = "similarity or relation.")
    @Nullable
    String task;

    @Option(names = "--train", paramLabel = "FILE", description = "The training data.")
    @Nullable
    Path train;

    @Option(names = "--validation", paramLabel = "FILE", description = "The validation data.")
    @Nullable
    Path validation;

    @Option(names = "--test", paramLabel = "FILE", description = "The test data.")
    @Nullable
    Path test;

    @Option(names = "--model", description = "model_name, for a file that has none.")
    @Nullable
    String model;

    @Option(names = "--metric", description = "The metric's name.")
    @Nullable
    String metric;

    @Option(
            names = "--rename",
            paramLabel = "THEIRS=OURS",
            split = ",",
            description = "Reads a parameter of the file as one of ours.")
    Map<String, String> rename = new LinkedHashMap<>();

    @Option(
            names = "--ignore",
            paramLabel = "PARAMETER",
            split = ",",
            description = "Leaves a parameter of the file out.")
    List<String> ignore = new ArrayList<>();

    @Option(names = "--run-cap", paramLabel = "N", description = "The most trials.")
    @Nullable
    Integer runCap;

    @Option(names = "--time-budget", paramLabel = "TIME", description = "Such as 45m or 1h30m.")
    @Nullable
    String timeBudget;

    @Option(names = "--priority", paramLabel = "N", description = "Sweeps with a higher one get workers first.")
    @Nullable
    Integer priority;

    @Option(names = "--parallelism", paramLabel = "N", description = "The most runs at once.")
    @Nullable
    Integer parallelism;

    /** Paths on the command line start from the working folder, not the sweep file's, so they are made absolute. */
    ObjectNode overrides() {
        ObjectNode keys = Json.MAPPER.createObjectNode();
        BiConsumer<String, @Nullable Object> set = (path, value) -> {
            if (value != null) {
                int slash = path.lastIndexOf('/');
                keys.withObject(path.substring(0, slash))
                        .set(
                                path.substring(slash + 1),
                                Json.tree(
                                        value instanceof Path file
                                                ? file.toAbsolutePath()
                                                        .normalize()
                                                        .toString()
                                                : value));
            }
        };
        set.accept("/task", task);
        set.accept("/data/train", train);
        set.accept("/data/validation", validation);
        set.accept("/data/test", test);
        set.accept(
                "/parameters/model_name", model != null && Files.isDirectory(Path.of(model)) ? Path.of(model) : model);
        set.accept("/metric/name", metric);
        set.accept("/rename", rename.isEmpty() ? null : rename);
        set.accept("/ignore", ignore.isEmpty() ? null : ignore);
        set.accept("/run_cap", runCap);
        set.accept("/time_budget", timeBudget);
        set.accept("/priority", priority);
        set.accept("/parallelism", parallelism);
        return keys;
    }
}
