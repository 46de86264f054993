package dev.sweepyard.sweep;

import com.google.common.io.MoreFiles;
import dev.sweepyard.data.Spelling;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.metric.Metric;
import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.recipe.ValueType;
import dev.sweepyard.search.Dimension;
import dev.sweepyard.search.GridSearch;
import dev.sweepyard.search.RandomSearch;
import dev.sweepyard.search.Search;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A sweep file, checked as far as it can be without its data and models.
 *
 * @param method null if only the hand-picked trials run
 * @param models each model that the file names, with its place there
 * @param notices what the file says that has no effect
 */
public record SweepFile(
        String name,
        TaskDefinition task,
        DataFiles data,
        @Nullable Method method,
        String metric,
        @Nullable Integer runCap,
        @Nullable Integer seed,
        List<Dimension> space,
        List<PickedTrial> picked,
        Map<String, Field> models,
        EnsembleRule ensemble,
        List<String> notices) {
    public static final long MAX_BYTES = 1L << 20;

    private static final int MAX_TRIALS = 100_000;
    private static final int MAX_NAME_LENGTH = 200;
    private static final List<String> KEYS = List.of(
            "name",
            "description",
            "task",
            "data",
            "method",
            "metric",
            "run_cap",
            "seed",
            "parameters",
            "trials",
            "ensemble");
    private static final List<String> WANDB_LABELS =
            List.of("program", "command", "entity", "project", "controller", "job", "image_uri", "apiVersion", "kind");

    /** How points are chosen. */
    public enum Method {
        GRID,
        RANDOM
    }

    public static SweepFile parse(TextFile file) {
        Field root = YamlReader.read(file);
        List<String> notices = notices(root);
        TaskDefinition task = Tasks.named(root.get("task").as(ValueType.oneOf(Tasks.ALL.keySet())));
        SpaceParser space = new SpaceParser(task, root.find("parameters"));
        List<PickedTrial> picked = picked(root, space);
        Method method = picked.isEmpty() || root.find("method").isPresent()
                ? root.get("method").as(ValueType.oneOf(Method.class))
                : null;
        if (method != null) {
            space.checkSearchable(root, method == Method.GRID);
        }
        SweepFile sweep = new SweepFile(
                root.find("name")
                        .map(SweepFile::checkedName)
                        .orElse(MoreFiles.getNameWithoutExtension(Path.of(file.name()))),
                task,
                DataFiles.parse(root.get("data")),
                method,
                root.find("metric")
                        .map(field -> metric(field, task))
                        .orElse(task.objectiveNames().get(0)),
                root.find("run_cap", ValueType.whole(Math.max(1, picked.size()), MAX_TRIALS))
                        .orElse(null),
                root.find("seed", ValueType.whole(0)).orElse(null),
                space.space(),
                picked,
                space.models(),
                root.find("ensemble").map(field -> ensemble(field, picked)).orElse(EnsembleRule.DEFAULT),
                notices);
        if (sweep.plannedTrials() > MAX_TRIALS) {
            throw root.get("method")
                    .error("this search has no end within " + MAX_TRIALS
                            + " trials. Add 'run_cap: 20' or another number of trials.");
        }
        return sweep;
    }

    public Optional<Search> search(long searchSeed) {
        return Optional.ofNullable(method).map(chosen -> switch (chosen) {
            case GRID -> new GridSearch(space);
            case RANDOM -> new RandomSearch(space, searchSeed);
        });
    }

    /** The most trials that the sweep can have. Points that would train alike make it fewer. */
    public int plannedTrials() {
        double points = picked.size() + search(0).map(Search::size).orElse(0.0);
        return (int) (runCap == null ? points : Math.min(points, runCap));
    }

    /** Whether the space, or any hand-picked trial, gives this parameter a value. */
    public boolean sets(Parameter<?> parameter) {
        return space.stream().anyMatch(axis -> axis.name().equals(parameter.name()))
                || picked.stream().anyMatch(trial -> trial.point().values().containsKey(parameter.name()));
    }

    static String checkedName(Field field) {
        String name = field.name();
        if (name.length() > MAX_NAME_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
            throw field.error("a name is one line of at most " + MAX_NAME_LENGTH + " characters.");
        }
        return name;
    }

    private static List<String> notices(Field root) {
        List<String> notices = new ArrayList<>();
        root.entries().forEach((key, field) -> {
            if (key.equals("early_terminate")) {
                throw field.error(
                        "stopping trials against each other is not supported. Remove it; the parameter 'patience' stops a run that no longer improves.");
            }
            if (!KEYS.contains(key)) {
                String why = WANDB_LABELS.contains(key)
                        ? "ignored, as Sweepyard does the training itself."
                        : "ignored, as it is not known. " + Spelling.suggest(key, KEYS);
                notices.add(String.valueOf(field.error(why).getMessage()));
            }
        });
        return notices;
    }

    private static List<PickedTrial> picked(Field root, SpaceParser space) {
        Map<String, PickedTrial> byName = new LinkedHashMap<>();
        for (Field field : root.find("trials").map(Field::items).orElse(List.of())) {
            PickedTrial trial = space.picked(field);
            if (byName.put(checkedName(field.get("name")), trial) != null) {
                throw field.error("two trials are named '" + trial.name() + "'. Rename one.");
            }
        }
        return List.copyOf(byName.values());
    }

    private static String metric(Field section, TaskDefinition task) {
        if (section.json().isTextual()) {
            throw section.error("write 'metric: {name: " + section.name() + "}'.");
        }
        section.allowOnly(List.of("name", "goal"));
        Field nameField = section.get("name");
        if (nameField.name().startsWith(Metric.TEST)) {
            throw nameField.error("test labels must choose nothing. Use "
                    + nameField.name().replaceFirst(Metric.TEST, Metric.VALIDATION) + ".");
        }
        String name = nameField.as(ValueType.oneOf(task.objectiveNames()));
        Goal goal = task.goal(name);
        if (section.find("goal", ValueType.oneOf(Goal.class)).orElse(goal) != goal) {
            throw section.get("goal")
                    .error("this would look for the worst " + name + ". Write '"
                            + goal.name().toLowerCase(Locale.ROOT) + "'.");
        }
        return name;
    }

    private static EnsembleRule ensemble(Field section, List<PickedTrial> picked) {
        section.allowOnly(EnsembleRule.KEYS);
        EnsembleRule rule = EnsembleRule.parse(section);
        List<String> names = picked.stream().map(PickedTrial::name).toList();
        for (EnsembleRule.Member member : rule.members()) {
            if (!names.contains(member.trial())) {
                throw section.get("members")
                        .error("no entry of 'trials' is named '" + member.trial() + "'. "
                                + (names.isEmpty() ? "Add one." : Spelling.suggest(member.trial(), names)));
            }
        }
        return rule;
    }
}
