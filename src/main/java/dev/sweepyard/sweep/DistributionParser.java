package dev.sweepyard.sweep;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.sweepyard.recipe.ValueType;
import dev.sweepyard.search.Distribution;
import dev.sweepyard.search.Distribution.Choice;
import dev.sweepyard.search.Distribution.Curve;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hipparchus.distribution.continuous.BetaDistribution;
import org.hipparchus.distribution.continuous.NormalDistribution;

/** Reads one entry of {@code parameters} by W&B's rules. */
final class DistributionParser {
    private record Family(List<String> keys, Function<Field, Curve> curve) {}

    private static final List<String> RANGE = List.of("min", "max");
    private static final List<String> MOMENTS = List.of("mu", "sigma");
    private static final ImmutableMap<String, Family> CURVES = ImmutableMap.of(
            "uniform", new Family(RANGE, DistributionParser::uniform),
            "log_uniform", new Family(RANGE, spec -> map(uniform(spec), Math::exp)),
            "log_uniform_values", new Family(RANGE, DistributionParser::logUniform),
            "inv_log_uniform", new Family(RANGE, spec -> map(reversed(uniform(spec)), x -> Math.exp(-x))),
            "inv_log_uniform_values", new Family(RANGE, DistributionParser::logUniform),
            "normal", new Family(MOMENTS, DistributionParser::normal),
            "log_normal", new Family(MOMENTS, spec -> map(normal(spec), Math::exp)),
            "beta", new Family(List.of("a", "b"), DistributionParser::beta));
    static final ValueType<String> NAMES = ValueType.oneOf(Stream.of(
                    Stream.of("constant", "categorical", "categorical_w_probabilities", "int_uniform"),
                    CURVES.keySet().stream(),
                    CURVES.keySet().stream()
                            .filter(name -> !name.startsWith("inv_"))
                            .map(name -> "q_" + name))
            .flatMap(names -> names)
            .toList());

    private DistributionParser() {}

    static Distribution parse(Field spec) {
        if (!spec.json().isObject()) {
            if (spec.json().isNull()) {
                throw spec.error("it has no value. Give one, or name it under 'ignore'.");
            }
            if (spec.json().isArray()) {
                throw spec.error(
                        "write {value: [...]} if this list is one value, as a list of stages is, or {values: [...]} to try each item.");
            }
            return Choice.of(spec.json());
        }
        String name = spec.find("distribution", NAMES).orElseGet(() -> infer(spec));
        switch (name) {
            case "constant" -> {
                allow(spec, List.of("value"));
                return Choice.of(
                        spec.json().has("value")
                                ? spec.json().get("value")
                                : spec.get("value").json());
            }
            case "categorical", "categorical_w_probabilities" -> {
                return choice(spec, !name.equals("categorical"));
            }
            case "int_uniform" -> {
                allow(spec, RANGE);
                checkOrder(spec);
                ValueType<Integer> bound = ValueType.whole(Integer.MIN_VALUE, Integer.MAX_VALUE);
                return new Distribution.Integers(
                        spec.get("min").as(bound), spec.get("max").as(bound));
            }
            default -> {
                return curve(spec, name);
            }
        }
    }

    private static String infer(Field spec) {
        spec.allowOnly(List.of(
                "value", "values", "probabilities", "distribution", "min", "max", "q", "mu", "sigma", "a", "b"));
        if (spec.find("values").isPresent()) {
            return spec.find("probabilities").isPresent() ? "categorical_w_probabilities" : "categorical";
        }
        if (spec.json().has("value")) {
            return "constant";
        }
        if (!spec.entries().keySet().equals(Set.copyOf(RANGE))) {
            throw spec.error("give 'value', 'values', 'min' with 'max', or name a 'distribution'.");
        }
        return spec.get("min").json().isIntegralNumber()
                        && spec.get("max").json().isIntegralNumber()
                ? "int_uniform"
                : "uniform";
    }

    private static Choice choice(Field spec, boolean weighted) {
        allow(spec, weighted ? List.of("values", "probabilities") : List.of("values"));
        List<JsonNode> values =
                spec.get("values").items().stream().map(Field::json).toList();
        if (!weighted) {
            return new Choice(values, List.of());
        }
        Field field = spec.get("probabilities");
        List<Double> probabilities =
                field.items().stream().map(item -> item.as(ValueType.SHARE)).toList();
        if (probabilities.size() != values.size()
                || Math.abs(probabilities.stream().mapToDouble(p -> p).sum() - 1) > 1e-5) {
            throw field.error("give one probability for each value, and make them sum to 1.");
        }
        return new Choice(values, probabilities);
    }

    private static Distribution curve(Field spec, String name) {
        boolean quantized = name.startsWith("q_");
        Family family = requireNonNull(CURVES.get(quantized ? name.substring(2) : name));
        allow(
                spec,
                quantized
                        ? Stream.concat(family.keys().stream(), Stream.of("q")).toList()
                        : family.keys());
        Curve curve = family.curve().apply(spec);
        return quantized
                ? new Distribution.Quantized(
                        curve, spec.find("q", ValueType.POSITIVE).orElse(1.0), name.equals("q_uniform"))
                : curve;
    }

    private static Curve uniform(Field spec) {
        checkOrder(spec);
        double min = spec.get("min").as(ValueType.NUMBER);
        double max = spec.get("max").as(ValueType.NUMBER);
        return new Curve(u -> u == 1 ? max : min + u * (max - min), true);
    }

    private static Curve logUniform(Field spec) {
        checkOrder(spec);
        double min = spec.get("min").as(ValueType.POSITIVE);
        double max = spec.get("max").as(ValueType.POSITIVE);
        return new Curve(u -> Math.min(max, min * Math.pow(max / min, u)), true);
    }

    private static Curve normal(Field spec) {
        double mu = spec.find("mu", ValueType.NUMBER).orElse(0.0);
        double sigma = spec.find("sigma", ValueType.POSITIVE).orElse(1.0);
        return new Curve(new NormalDistribution(mu, sigma)::inverseCumulativeProbability, false);
    }

    private static Curve beta(Field spec) {
        double a = spec.find("a", ValueType.POSITIVE).orElse(1.0);
        double b = spec.find("b", ValueType.POSITIVE).orElse(1.0);
        // It never reaches its ends, so a parameter need not accept them.
        return new Curve(new BetaDistribution(a, b, 1e-14)::inverseCumulativeProbability, false);
    }

    private static Curve map(Curve curve, DoubleUnaryOperator transform) {
        return new Curve(curve.function().andThen(transform), curve.bounded());
    }

    private static Curve reversed(Curve curve) {
        return new Curve(curve.function().compose(u -> 1 - u), curve.bounded());
    }

    private static void checkOrder(Field spec) {
        if (spec.get("min").as(ValueType.NUMBER) >= spec.get("max").as(ValueType.NUMBER)) {
            throw spec.error("'min' must be less than 'max'. For one value, write {value: ...}.");
        }
    }

    private static void allow(Field spec, List<String> keys) {
        spec.allowOnly(Stream.concat(keys.stream(), Stream.of("distribution")).toList());
    }
}
