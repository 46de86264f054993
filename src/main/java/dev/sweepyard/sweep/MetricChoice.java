package dev.sweepyard.sweep;

import com.google.common.collect.ImmutableMap;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.ValueType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code metric} section.
 *
 * @param target a score that ends the search when a trial reaches it
 */
public record MetricChoice(String name, Goal goal, @Nullable Double target) {
    private static final Pattern SPLIT = Pattern.compile("^(eval|validation|valid|val|dev|test|train)[^a-z0-9]+");
    private static final Pattern UP_TO_ONE = Pattern.compile("pearson|spearman|accuracy");
    private static final List<String> IMPUTATION = List.of("impute", "impute_while_running");
    private static final ImmutableMap<String, String> SPELLINGS = ImmutableMap.of(
            "f1",
            "microf1",
            "f1micro",
            "microf1",
            "acc",
            "accuracy",
            "pearsonr",
            "pearson",
            "pearsoncorr",
            "pearson",
            "spearmanr",
            "spearman");

    static MetricChoice parse(Field root, TaskDefinition task, Consumer<String> notices) {
        root.find("metrics").ifPresent(field -> {
            throw field.error(
                    "a sweep has one objective. Name it as 'metric: {name: ...}'; every metric is still recorded.");
        });
        Field section = root.find("metric").orElse(null);
        if (section == null) {
            return new MetricChoice(
                    task.objectiveNames().get(0),
                    task.goal(task.objectiveNames().get(0)),
                    null);
        }
        if (section.json().isTextual()) {
            throw section.error("write 'metric: {name: " + section.name() + "}'.");
        }
        section.allowOnly(Stream.concat(Stream.of("name", "goal", "target"), IMPUTATION.stream())
                .toList());
        IMPUTATION.forEach(key -> section.find(key)
                .ifPresent(field -> notices.accept(
                        field.notice("ignored, as the search has its own rule for failed and running trials."))));
        String name = section.find("name")
                .map(field -> name(field, task, notices))
                .orElse(task.objectiveNames().get(0));
        Goal goal = task.goal(name);
        if (section.find("goal", ValueType.oneOf(Goal.class)).orElse(goal) != goal) {
            throw section.get("goal")
                    .error("this would look for the worst " + name + ". Write '"
                            + goal.name().toLowerCase(Locale.ROOT) + "'.");
        }
        Optional<Double> target = section.find("target", ValueType.NUMBER);
        if (target.orElse(0.0) > 1 && UP_TO_ONE.matcher(name).find()) {
            throw section.get("target").error(name + " is at most 1, so this would never be reached.");
        }
        return new MetricChoice(name, goal, target.orElse(null));
    }

    private static String name(Field field, TaskDefinition task, Consumer<String> notices) {
        String written = field.name().strip().toLowerCase(Locale.ROOT);
        String name = Stream.of(fold(written), SPELLINGS.getOrDefault(fold(written), ""))
                .flatMap(folded -> task.objectiveNames().stream()
                        .filter(known -> fold(known).equals(folded)))
                .findFirst()
                .orElseGet(() -> field.as(ValueType.oneOf(task.objectiveNames())));
        if (written.startsWith("test")) {
            throw field.error("test labels must choose nothing. Use " + name + ".");
        } else if (written.startsWith("train")) {
            throw field.error("a training score would favour overfitting. Use " + name + ".");
        }
        if (!name.equals(field.name())) {
            notices.accept(field.notice("read as " + name + "."));
        }
        return name;
    }

    private static String fold(String name) {
        return SPLIT.matcher(name).replaceFirst("").replaceAll("[^a-z0-9]|score$", "");
    }
}
