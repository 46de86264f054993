package dev.sweepyard.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.recipe.ValueType;
import dev.sweepyard.search.Distribution;
import dev.sweepyard.search.Distribution.Choice;
import dev.sweepyard.search.Distribution.Curve;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads the values of one parameter as real files write them, and says where it reads more than the letter. */
record AxisParser(ParameterNames names, Consumer<String> notices) {
    private static final double OFF_CENTRE = Math.PI / 6;
    /** No encoder is fine-tuned at a higher rate, so one that comes of exponents is a mistake. */
    private static final double HIGHEST_RATE = 0.5;

    List<SweptParameter> parse(String written, Field entry) {
        Parameter<?> parameter = names.get(written, entry);
        List<Field> cases = List.of(entry);
        if (entry.json().has("cases")) {
            entry.allowOnly(List.of("cases"));
            cases = entry.get("cases").items();
        }
        List<Distribution> distributions = cases.stream()
                .map(spec -> DistributionParser.parse(withoutCondition(spec)))
                .toList();
        if (parameter.equals(TrainingParameters.WARMUP_STEPS) && areShares(distributions)) {
            parameter = TrainingParameters.WARMUP_RATIO;
        }
        if (!parameter.name().equals(written)) {
            notices.accept(entry.notice("read as " + parameter.name() + "."));
        }
        List<SweptParameter> axes = new ArrayList<>();
        for (Field spec : cases) {
            int index = axes.size();
            axes.add(new SweptParameter(
                    parameter.name() + (index == 0 ? "" : SweptParameter.CASE_MARK + (index + 1)),
                    parameter,
                    fitted(parameter, distributions.get(index), spec),
                    when(spec),
                    spec));
        }
        return axes;
    }

    /** A value in our spelling; JSON's null for one that leaves its parameter unset. */
    static JsonNode canonical(Parameter<?> parameter, JsonNode value, Field place) {
        return place.locate(() -> parameter.canonical(value));
    }

    private static Field withoutCondition(Field spec) {
        return spec.json().has("when")
                ? spec.withEntries(
                        com.google.common.collect.Maps.filterKeys(spec.entries(), key -> !key.equals("when")))
                : spec;
    }

    /** Some scripts take a warm-up below one step as a share of all the steps. */
    private static boolean areShares(List<Distribution> distributions) {
        return distributions.stream().flatMap(AxisParser::probes).allMatch(value -> ValueType.SHARE.accepts(value))
                && distributions.stream().flatMap(AxisParser::probes).anyMatch(value -> value.asDouble() % 1 != 0);
    }

    /** Whole ends do not make the values between them whole. */
    private static Stream<JsonNode> probes(Distribution distribution) {
        return Stream.concat(distribution.landmarks().stream(), Stream.of(distribution.quantile(OFF_CENTRE)));
    }

    private Distribution fitted(Parameter<?> parameter, Distribution written, Field spec) {
        if (written instanceof Choice choice) {
            List<JsonNode> values = choice.values().stream()
                    .map(value -> spelt(parameter, value, spec))
                    .toList();
            return new Choice(
                    choice.probabilities().isEmpty()
                            ? values.stream().distinct().toList()
                            : values,
                    choice.probabilities());
        }
        Distribution distribution = written;
        if (written instanceof Curve curve && parameter.type().isWhole()) {
            distribution = new Distribution.Quantized(curve, 1, false);
            notices.accept(spec.notice("draws are rounded to whole numbers."));
        } else if (written instanceof Distribution.Integers range
                && range.count() == 2
                && !parameter.type().isWhole()) {
            notices.accept(spec.notice("whole bounds draw only %d or %d. For the numbers between, write 'max: %2$d.0'."
                    .formatted(range.min(), range.max())));
        }
        checkExponents(parameter, distribution, spec);
        probes(distribution).forEach(value -> canonical(parameter, value, spec));
        return distribution;
    }

    private JsonNode spelt(Parameter<?> parameter, JsonNode value, Field spec) {
        JsonNode ours = canonical(parameter, value, spec);
        if (ours.isTextual() && !ours.asText().equalsIgnoreCase(value.asText())) {
            notices.accept(spec.notice(value.asText() + " is read as " + ours.asText() + "."));
        }
        return ours;
    }

    /** The legacy logarithmic distributions take exponents, for which many files write the values themselves. */
    private static void checkExponents(Parameter<?> parameter, Distribution distribution, Field spec) {
        String name = spec.json().path("distribution").asText().toLowerCase(Locale.ROOT);
        if (!name.endsWith("log_uniform")) {
            return;
        }
        double low = distribution.quantile(0).asDouble();
        double high = distribution.quantile(1).asDouble();
        boolean smallBounds =
                spec.get("min").as(ValueType.NUMBER) > 0 && spec.get("max").as(ValueType.NUMBER) < 1;
        if (smallBounds
                || !probes(distribution).allMatch(parameter.type()::accepts)
                || (parameter.name().endsWith("learning_rate") && high > HIGHEST_RATE)) {
            throw spec.error(String.format(
                    Locale.ROOT,
                    "%s takes exponents, so this draws from %.4g to %.4g. Use %1$s_values, whose bounds are the values themselves.",
                    name,
                    low,
                    high));
        }
    }

    private Map<Parameter<?>, List<JsonNode>> when(Field spec) {
        Map<Parameter<?>, List<JsonNode>> when = new LinkedHashMap<>();
        if (spec.json().has("when")) {
            spec.get("when").entries().forEach((name, wanted) -> {
                Parameter<?> other = names.get(name, wanted);
                when.put(
                        other,
                        (wanted.json().isArray() ? wanted.items() : List.of(wanted))
                                .stream()
                                        .map(item -> canonical(other, item.json(), item))
                                        .toList());
            });
        }
        return when;
    }
}
