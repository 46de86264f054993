package dev.sweepyard.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.sweepyard.data.Spelling;
import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.recipe.TaskDefinition;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds our parameter for a name in a sweep file: by {@code rename}, by an alias, or by its part after a group. */
final class ParameterNames {
    private static final String TAPT = "tapt";
    /** Evaluation's batch size is not training's, nor the split's seed a trial's. */
    private static final Pattern NOT_OF_TRAINING =
            Pattern.compile("(?i)(.*[.-])?((eval|val|valid|validation|test)[.-].*|data(set)?[.-]seed)");

    private final List<Parameter<?>> known;
    private final Map<String, Parameter<?>> renamed = new HashMap<>();
    private final List<String> ignored;
    private final Consumer<String> notices;

    ParameterNames(TaskDefinition task, Field root, Consumer<String> notices) {
        this.known = task.parameters();
        this.notices = notices;
        this.ignored = root.find("ignore").map(Field::items).orElse(List.of()).stream()
                .map(Field::name)
                .toList();
        root.find("rename")
                .map(Field::entries)
                .orElse(Map.of())
                .forEach((theirs, ours) -> renamed.put(theirs, get(ours.name(), ours)));
    }

    /** A section's parameters by their written names, groups flattened, in the order of W&B's grid. */
    Map<String, Field> leaves(Field section) {
        Map<String, Field> leaves = new LinkedHashMap<>();
        collect("", section, leaves);
        List<String> unknown =
                leaves.keySet().stream().filter(name -> find(name).isEmpty()).toList();
        if (!unknown.isEmpty()) {
            String first = unknown.get(0);
            throw requireNonNull(leaves.get(first))
                    .error("there is no such parameter. " + suggest(first)
                            + (unknown.size() > 1
                                    ? " Also unknown: "
                                            + unknown.stream()
                                                    .skip(1)
                                                    .map(name -> name
                                                            + nearest(name)
                                                                    .map(ours -> " (" + ours + "?)")
                                                                    .orElse(""))
                                                    .collect(Collectors.joining(", "))
                                            + "."
                                    : "")
                            + " 'rename: {%s: NAME}' or --rename gives it one of our names; 'ignore: [%s]' or --ignore leaves it out."
                                    .formatted(
                                            first,
                                            unknown.stream()
                                                    .filter(name -> name.equals(first)
                                                            || nearest(name).isEmpty())
                                                    .collect(Collectors.joining(", "))));
        }
        return leaves;
    }

    Parameter<?> get(String written, Field place) {
        return find(written).orElseThrow(() -> place.error("there is no such parameter. " + suggest(written)));
    }

    private void collect(String prefix, Field section, Map<String, Field> leaves) {
        new TreeMap<>(section.entries()).forEach((key, spec) -> {
            String name = prefix + key;
            if (ignored.contains(name)) {
                notices.accept(spec.notice("ignored, as you asked."));
            } else if (spec.json().has("parameters")) {
                spec.allowOnly(List.of("parameters"));
                collect(name + ".", spec.get("parameters"), leaves);
            } else if (leaves.put(name, spec) != null) {
                throw spec.error("this parameter appears twice. Remove one.");
            }
        });
    }

    private Optional<Parameter<?>> find(String written) {
        if (renamed.containsKey(written)) {
            return Optional.of(renamed.get(written));
        }
        if (NOT_OF_TRAINING.matcher(written).matches()) {
            return Optional.empty();
        }
        List<String> parts = Splitter.onPattern("[.-]")
                .splitToList(written.toLowerCase(Locale.ROOT).replaceFirst("\\.type$|(?<!model)\\.name$", ""));
        // The longest ending that we know: `train.learning_rate` is learning_rate, and `scheduler.gamma`
        // scheduler_gamma.
        for (int start = 0; start < parts.size(); start++) {
            boolean inTapt = parts.subList(0, start).contains(TAPT);
            Optional<Parameter<?>> found = named(String.join("_", parts.subList(start, parts.size())));
            if (found.isPresent()) {
                return inTapt ? named(TAPT + "_" + found.get().name()) : found;
            }
        }
        return Optional.empty();
    }

    private Optional<Parameter<?>> named(String name) {
        return known.stream().filter(parameter -> parameter.answersTo(name)).findFirst();
    }

    private String suggest(String written) {
        return nearest(written).map(name -> "Did you mean '" + name + "'?").orElse("docs/parameters.md lists them.");
    }

    private Optional<String> nearest(String written) {
        return Spelling.nearest(
                written.replaceFirst(".*[.-]", ""),
                known.stream().map(Parameter::name).toList());
    }
}
