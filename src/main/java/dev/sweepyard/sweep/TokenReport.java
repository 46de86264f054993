package dev.sweepyard.sweep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import dev.sweepyard.data.Percent;
import dev.sweepyard.recipe.RunReference;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.TrainingParameters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/**
 * Token lengths for each way in which a sweep's trials encode their rows.
 *
 * @param unmeasured how many more ways there are
 */
public record TokenReport(List<Entry> entries, int unmeasured) {
    // Each takes a second or two.
    private static final int MOST_ENCODINGS = 6;
    private static final int MOST_LIMITS = 4;
    private static final double HARMFUL_SHARE = 0.05;

    /** The parameters are the model's name and those that shape its input. */
    public record Entry(Settings parameters, TokenLengths lengths) {}

    public static TokenReport of(TrialPreview preview, Splits splits, TokenCounter counter) {
        TaskDefinition task = preview.file().task();
        Map<Settings, TreeSet<Integer>> limits = preview.trials().values().stream()
                .sorted(Comparator.comparing(trial -> trial.get(TrainingParameters.MODEL_NAME)))
                .collect(groupingBy(
                        task::encodingOf,
                        LinkedHashMap::new,
                        mapping(trial -> trial.get(TrainingParameters.MAX_LENGTH), toCollection(TreeSet::new))));
        List<Entry> entries = new ArrayList<>();
        // A run's tokenizer is on the server.
        List<Settings> measured = limits.keySet().stream()
                .filter(encoding -> RunReference.parse(encoding.get(TrainingParameters.MODEL_NAME))
                        .isEmpty())
                .limit(MOST_ENCODINGS)
                .toList();
        for (Settings encoding : measured) {
            int[] lengths = counter.count(
                    task,
                    requireNonNull(preview.models().get(encoding.get(TrainingParameters.MODEL_NAME))),
                    encoding,
                    splits);
            TreeSet<Integer> all = requireNonNull(limits.get(encoding));
            (all.size() > MOST_LIMITS ? List.of(all.first(), all.last()) : all)
                    .forEach(limit -> entries.add(new Entry(encoding, TokenLengths.of(lengths, limit))));
        }
        return new TokenReport(entries, limits.size() - measured.size());
    }

    /** Of the entry that cuts most. */
    public Optional<String> warning() {
        return entries.stream()
                .filter(entry -> entry.lengths().cutShare() >= HARMFUL_SHARE)
                .max(Comparator.comparingInt(entry -> entry.lengths().cut()))
                .map(entry ->
                        "At %d tokens, %s of the rows are cut for %s. A max_length of %d holds 99%%, if the model allows it."
                                .formatted(
                                        entry.lengths().maxLength(),
                                        Percent.of(entry.lengths().cutShare()),
                                        entry.parameters().get(TrainingParameters.MODEL_NAME),
                                        entry.lengths().p99()));
    }
}
