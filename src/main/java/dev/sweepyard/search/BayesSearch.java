package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import dev.sweepyard.data.Seeds;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Proposes the most promising point that its sweep has not tried. docs/search.md explains the model. */
public final class BayesSearch implements Search {
    /** How many of the best points may be ones with a known result, which an earlier sweep may have found. */
    private static final int FAVOURITES = 20;
    /** A finite space up to this size is listed in full before it counts as exhausted. A larger one is sampled. */
    private static final int LARGEST_GRID = 20_000;

    private final List<Dimension> space;
    private final long seed;
    private final Encoding encoding;
    private final RandomSearch randomSearch;

    public BayesSearch(List<Dimension> space, long seed) {
        this.space = space;
        this.seed = seed;
        encoding = new Encoding(space);
        randomSearch = new RandomSearch(space, seed);
    }

    @Override
    public Optional<Map<String, JsonNode>> propose(long index, History history) {
        List<Evidence> trials =
                history.observations().stream().map(encoding::encode).toList();
        List<double[]> ranked = new Ranking(encoding, trials).bestFirst(Seeds.random(seed, "bayes", index));
        Set<List<Double>> observed = trials.stream()
                .filter(Evidence::inside)
                .map(trial -> Doubles.asList(trial.features()))
                .collect(Collectors.toSet());
        Set<Map<String, JsonNode>> asked = new HashSet<>();
        Predicate<Map<String, JsonNode>> usable = point -> accepted(point) && asked.add(point) && history.isNew(point);
        // Asking the history is slow, so the points that it will probably refuse come last.
        return candidates(ranked, index)
                .limit(FAVOURITES)
                .filter(usable)
                .findFirst()
                .or(() -> candidates(ranked, index)
                        .filter(point -> !observed.contains(Doubles.asList(encoding.features(point))))
                        .filter(usable)
                        .findFirst())
                .or(() -> candidates(ranked, index).filter(usable).findFirst());
    }

    /** The ranked points, then the rest of the space, made only as they are needed. */
    private Stream<Map<String, JsonNode>> candidates(List<double[]> ranked, long index) {
        long draws = randomSearch.repeatLimit();
        Stream<Map<String, JsonNode>> rest = encoding.grid(LARGEST_GRID)
                .map(grid -> grid.map(encoding::point))
                .orElseGet(() -> LongStream.range(index * draws, (index + 1) * draws)
                        .mapToObj(
                                draw -> randomSearch.propose(draw, History.NONE).orElseThrow()));
        return Stream.concat(ranked.stream().map(encoding::point), rest);
    }

    private boolean accepted(Map<String, JsonNode> point) {
        return space.stream()
                .allMatch(axis ->
                        !point.containsKey(axis.name()) || axis.accepts().test(point.get(axis.name())));
    }

    @Override
    public double size() {
        return randomSearch.size();
    }

    /** It proposes only what the history calls new. This allows for a caller that still finds a repeat. */
    @Override
    public long repeatLimit() {
        return 10;
    }
}
