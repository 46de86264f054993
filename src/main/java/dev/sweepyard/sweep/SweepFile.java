package dev.sweepyard.sweep;

import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import dev.sweepyard.data.Spelling;
import dev.sweepyard.hub.Models;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.recipe.RunReference;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.recipe.ValueType;
import dev.sweepyard.search.BayesSearch;
import dev.sweepyard.search.Dimension;
import dev.sweepyard.search.GridSearch;
import dev.sweepyard.search.History;
import dev.sweepyard.search.Hyperband;
import dev.sweepyard.search.RandomSearch;
import dev.sweepyard.search.Search;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sweep file, checked as far as it can be without its data and models.
 *
 * @param method null if only the hand-picked trials run
 * @param warmStart the earlier sweeps that the search learns from
 * @param models each model that the file names, with its place there
 * @param notices what the file says that has no effect, or that is read as something else
 */
public record SweepFile(
        String name,
        TaskDefinition task,
        DataFiles data,
        @Nullable Method method,
        MetricChoice metric,
        Allowance allowance,
        @Nullable Integer seed,
        @Nullable Hyperband hyperband,
        List<Field> warmStart,
        List<SweptParameter> axes,
        List<Dimension> space,
        List<Point> picked,
        Map<String, Field> models,
        EnsembleRule ensemble,
        List<String> notices) {
    public static final long MAX_BYTES = 1L << 20;
    static final ImmutableList<String> KEYS = ImmutableList.of(
            "name",
            "description",
            "task",
            "data",
            "method",
            "metric",
            "run_cap",
            "time_budget",
            "priority",
            "parallelism",
            "seed",
            "early_terminate",
            "warm_start",
            "parameters",
            "rename",
            "ignore",
            "trials",
            "ensemble");
    private static final int MAX_NAME_LENGTH = 200;
    private static final List<String> WANDB_LABELS = List.of(
            "program",
            "command",
            "entity",
            "project",
            "controller",
            "scheduler",
            "job",
            "image_uri",
            "apiVersion",
            "kind");

    /** How points are chosen. */
    public enum Method {
        GRID,
        RANDOM,
        BAYES
    }

    public static SweepFile parse(SweepSource source) {
        Field root = source.root();
        Set<String> notices = new LinkedHashSet<>();
        noteOtherKeys(root, notices);
        TaskDefinition task = Tasks.named(root.find("task", ValueType.oneOf(Tasks.ALL.keySet()))
                .orElseThrow(() ->
                        root.error("'task' is missing. Add 'task: similarity' or 'task: relation', or give --task.")));
        SpaceParser space = new SpaceParser(task, root, notices::add);
        List<Point> picked = picked(root, space);
        Method method = picked.isEmpty() || root.find("method").isPresent()
                ? root.get("method").as(ValueType.oneOf(Method.class))
                : null;
        if (method != null) {
            space.checkSearchable(root, method == Method.GRID);
        }
        Allowance allowance = Allowance.parse(root, picked.size());
        boolean endless =
                allowance.runCap() == null && size(method, space.space()) + picked.size() > Allowance.MAX_TRIALS;
        if (endless && method == Method.GRID) {
            throw root.get("method")
                    .error("this grid has over " + Allowance.MAX_TRIALS
                            + " points. Add 'run_cap: 20' or another number of trials.");
        } else if (endless && allowance.timeBudget() == null) {
            notices.add(
                    root.get("method")
                            .notice(
                                    "this search has no end of its own. Add run_cap or time_budget, or end it with `sweepyard stop`, which still makes the ensemble."));
        }
        MetricChoice metric = MetricChoice.parse(root, task, notices::add);
        return new SweepFile(
                root.find("name")
                        .map(SweepFile::checkedName)
                        .orElse(MoreFiles.getNameWithoutExtension(
                                Path.of(source.file().name()))),
                task,
                DataFiles.parse(
                        root.find("data")
                                .orElseThrow(() ->
                                        root.error("'data' is missing. Add 'data: {train: FILE}', or give --train.")),
                        task),
                method,
                metric,
                allowance,
                root.find("seed", ValueType.whole(0)).orElse(null),
                root.find("early_terminate").map(EarlyTerminateParser::parse).orElse(null),
                root.find("warm_start").map(field -> warmStart(field, method)).orElse(List.of()),
                space.axes(),
                space.space(),
                picked,
                space.models(),
                root.find("ensemble").map(field -> ensemble(field, picked)).orElse(EnsembleRule.DEFAULT),
                List.copyOf(notices));
    }

    /**
     * Fixes each of the file's models to its present content. It may ask the model hub.
     *
     * @param runs pins a model that is a run of this server
     * @param base the folder that relative model folders start from
     * @param folderRoot where model folders may lie; empty if they may not be used
     * @param known models that stay as they were pinned
     */
    public Map<String, PinnedModel> pinModels(
            Models hub,
            Function<RunReference, PinnedModel> runs,
            Path base,
            Optional<Path> folderRoot,
            Map<String, PinnedModel> known) {
        Map<String, PinnedModel> pinned = new TreeMap<>(known);
        models.forEach((model, field) -> pinned.computeIfAbsent(
                model,
                missing -> field.locate(
                        () -> RunReference.parse(model).map(runs).orElseGet(() -> hub.pin(model, base, folderRoot)))));
        return pinned;
    }

    public Optional<Search> search(long searchSeed) {
        return Optional.ofNullable(method).map(chosen -> search(chosen, space, searchSeed));
    }

    /** The hand-picked trials come first, then the search's proposals. Empty past the last. */
    public Optional<Point> point(long index, Optional<Search> search, History history) {
        return index < picked.size()
                ? Optional.of(picked.get((int) index))
                : search.flatMap(present -> present.propose(index - picked.size(), history))
                        .map(values -> new Point(null, values));
    }

    /** The first points; for a search that learns, those of a random one. */
    public Stream<Point> samplePoints(int searched) {
        Optional<Search> search = Optional.ofNullable(method)
                .map(chosen -> search(
                        chosen == Method.BAYES ? Method.RANDOM : chosen, space, Objects.requireNonNullElse(seed, 0)));
        return LongStream.range(0, (long) picked.size() + searched)
                .mapToObj(index -> point(index, search, History.NONE))
                .flatMap(Optional::stream);
    }

    /** The most trials that the sweep can have; null if it has no end. Points that would train alike make it fewer. */
    public @Nullable Integer plannedTrials() {
        double points = Math.min(
                picked.size() + size(method, space),
                allowance.runCap() == null ? Double.POSITIVE_INFINITY : allowance.runCap());
        return points > Allowance.MAX_TRIALS ? null : (int) points;
    }

    /** Whether one trial may build on another's fine-tuning: they can be equal but for what comes after some of it. */
    public boolean sharesFineTuning() {
        List<Parameter<?>> later = ImmutableList.<Parameter<?>>builder()
                .add(task.stageParameters().stages())
                .addAll(task.parametersOfLaterStages())
                .build();
        return Double.isFinite(size(method, space))
                && axes.stream()
                        .anyMatch(axis -> later.contains(axis.parameter())
                                && axis.distribution().count() > 1);
    }

    /** Whether the space, or any hand-picked trial, gives this parameter a value. */
    public boolean sets(Parameter<?> parameter) {
        return axes.stream().anyMatch(axis -> axis.key().equals(parameter.name()))
                || picked.stream().anyMatch(trial -> trial.values().containsKey(parameter.name()));
    }

    static String checkedName(Field field) {
        String name = field.name();
        if (name.length() > MAX_NAME_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
            throw field.error("a name is one line of at most " + MAX_NAME_LENGTH + " characters.");
        }
        return name;
    }

    private static Search search(Method method, List<Dimension> space, long seed) {
        return switch (method) {
            case GRID -> new GridSearch(space);
            case RANDOM -> new RandomSearch(space, seed);
            case BAYES -> new BayesSearch(space, seed);
        };
    }

    private static double size(@Nullable Method method, List<Dimension> space) {
        return method == null ? 0 : search(method, space, 0).size();
    }

    private static void noteOtherKeys(Field root, Set<String> notices) {
        root.entries().forEach((key, field) -> {
            if (!KEYS.contains(key)) {
                String unknown = "it is not known. " + Spelling.suggest(key, KEYS);
                if (field.isOption()) {
                    throw field.error(unknown);
                }
                notices.add(field.notice("ignored, as "
                        + (WANDB_LABELS.contains(key) ? "Sweepyard does the training itself." : unknown)));
            }
        });
    }

    private static List<Field> warmStart(Field field, @Nullable Method method) {
        if (method != Method.BAYES) {
            throw field.error("only 'method: bayes' learns from earlier sweeps.");
        }
        return field.json().isArray() ? field.items() : List.of(field);
    }

    private static List<Point> picked(Field root, SpaceParser space) {
        Map<String, Point> byName = new LinkedHashMap<>();
        for (Field field : root.find("trials").map(Field::items).orElse(List.of())) {
            Point trial = space.picked(field);
            if (byName.put(trial.name(), trial) != null) {
                throw field.error("two trials are named '" + trial.name() + "'. Rename one.");
            }
        }
        return List.copyOf(byName.values());
    }

    private static EnsembleRule ensemble(Field section, List<Point> picked) {
        section.allowOnly(EnsembleRule.KEYS);
        EnsembleRule rule = EnsembleRule.parse(section);
        List<String> names = picked.stream().map(Point::name).toList();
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
