package dev.sweepyard.ui;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.recipe.Tasks;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Finds the parameters that are worth a column of a leaderboard. */
public final class Variation {
    private Variation() {}

    /** Those in which the trials differ, by name. */
    public static List<String> parameters(List<Map<String, JsonNode>> trials) {
        return trials.stream()
                .flatMap(trial -> trial.keySet().stream())
                .distinct()
                .filter(name -> varies(trials, name))
                .sorted()
                .toList();
    }

    /** Stages repeat the values that they share, and would seem to vary whenever the learning rate does. */
    public static Map<String, JsonNode> withoutRepeats(Map<String, JsonNode> trial) {
        Map<String, JsonNode> brief = new TreeMap<>(trial);
        brief.computeIfPresent("stages", (name, stages) -> {
            JsonNode copy = stages.deepCopy();
            copy.forEach(stage -> ((ObjectNode) stage).remove(trial.keySet()));
            return copy;
        });
        return brief;
    }

    /** A parameter that some trials merely lack, as those of TAPT when it is off, tells nothing that its switch does not. */
    private static boolean varies(List<Map<String, JsonNode>> trials, String name) {
        List<JsonNode> values = trials.stream()
                .map(trial -> trial.get(name))
                .filter(Objects::nonNull)
                .toList();
        boolean conditional = Tasks.ALL.values().stream()
                .flatMap(task -> task.parameters().stream())
                .anyMatch(parameter ->
                        parameter.name().equals(name) && parameter.condition().isPresent());
        return Set.copyOf(values).size() > 1 || (!conditional && values.size() < trials.size());
    }
}
