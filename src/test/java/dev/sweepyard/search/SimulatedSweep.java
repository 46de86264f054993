package dev.sweepyard.search;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A history that grows as a search runs against a formula. A merit of NaN is a failure. */
final class SimulatedSweep implements History {
    static final JsonNode ANSWERS =
            Json.read(TextFile.read(Fixtures.ROOT.resolve("search.json")).text(), JsonNode.class);

    private final Search search;
    private final List<Observation> observations = new ArrayList<>();
    private final List<Map<String, JsonNode>> points = new ArrayList<>();

    SimulatedSweep(long seed, Dimension... space) {
        search = new BayesSearch(List.of(space), seed);
    }

    static Dimension axis(String name, Distribution distribution) {
        return new Dimension(name, distribution, value -> true, point -> true);
    }

    static Dimension unit(String name) {
        return axis(name, new Distribution.Curve(u -> u, true));
    }

    static Dimension choice(String name, String values, Double... probabilities) {
        return axis(name, new Distribution.Choice(json(values).valueStream().toList(), List.of(probabilities)));
    }

    /** From JSON in which single quotes stand for double ones. */
    static JsonNode json(String text) {
        return Json.read(text.replace('\'', '"'), JsonNode.class);
    }

    static Map<String, JsonNode> point(String text) {
        Map<String, JsonNode> point = new TreeMap<>();
        json(text).forEachEntry(point::put);
        return point;
    }

    static double number(Map<String, JsonNode> point, String name) {
        return requireNonNull(point.get(name)).asDouble();
    }

    static String text(Map<String, JsonNode> point, String name) {
        return requireNonNull(point.get(name)).asText();
    }

    @Override
    public List<Observation> observations() {
        return observations;
    }

    @Override
    public boolean isNew(Map<String, JsonNode> point) {
        return !points.contains(point);
    }

    /** A result of an earlier sweep, whose point is still new to this one. */
    void inherit(Map<String, JsonNode> point, Observation.Outcome outcome, double merit) {
        observations.add(new Observation(point, outcome, merit));
    }

    Optional<Map<String, JsonNode>> next() {
        return search.propose(points.size(), this);
    }

    /** Runs this many trials, or fewer if the search ends, and returns their points. */
    List<Map<String, JsonNode>> run(int trials, ToDoubleFunction<Map<String, JsonNode>> formula) {
        return observe(trials, point -> {
            double merit = formula.applyAsDouble(point);
            return new Observation(
                    point, Double.isNaN(merit) ? Observation.Outcome.FAILED : Observation.Outcome.FINISHED, merit);
        });
    }

    List<Map<String, JsonNode>> start(int trials) {
        return observe(trials, point -> new Observation(point, Observation.Outcome.RUNNING, Double.NaN));
    }

    private List<Map<String, JsonNode>> observe(int trials, Function<Map<String, JsonNode>, Observation> trial) {
        int before = points.size();
        Stream.generate(this::next)
                .limit(trials)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .forEach(point -> {
                    points.add(point);
                    observations.add(trial.apply(point));
                });
        return List.copyOf(points.subList(before, points.size()));
    }

    double bestMerit() {
        return observations.stream()
                .mapToDouble(Observation::merit)
                .filter(Double::isFinite)
                .max()
                .orElseThrow();
    }
}
