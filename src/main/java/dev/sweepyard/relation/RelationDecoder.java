package dev.sweepyard.relation;

import dev.sweepyard.data.Folds;
import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.RelationDefinition;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.relation.RowEvidence.Lambdas;
import dev.sweepyard.train.Decoded;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Applies CoRE and the label rules to a model's distributions. */
record RelationDecoder(Settings settings, Splits splits, AllowedLabels allowed) {
    private static final String ENTITY = "core_lambda1";
    private static final String NEGATIVE = "core_lambda2";

    /** The function gives the distributions of rows from their entities alone. */
    Decoded decode(double[][] validation, double[][] test, Function<List<Row>, double[][]> entitiesAlone) {
        boolean core = settings.get(RelationDefinition.CORE);
        List<Row> rows = Stream.concat(splits.validation().stream(), splits.test().stream())
                .toList();
        double[][] raw =
                Stream.concat(Arrays.stream(validation), Arrays.stream(test)).toArray(double[][]::new);
        List<RowEvidence> all = evidence(rows, raw, entitiesAlone);
        List<RowEvidence> validationRows = all.subList(0, validation.length);
        List<RowEvidence> testRows = all.subList(validation.length, all.size());

        Optional<Lambdas> fixed = core
                ? settings.find(RelationDefinition.CORE_LAMBDAS).map(pair -> new Lambdas(pair.get(0), pair.get(1)))
                : Optional.of(Lambdas.ZERO);
        if (fixed.isPresent()) {
            return new Decoded(
                    apply(validationRows, row -> fixed.get()),
                    Optional.empty(),
                    apply(testRows, row -> fixed.get()),
                    core ? named(fixed.get()) : Map.of());
        }
        int[] folds = Folds.forCrossFitting(validation.length);
        LambdaSearch search = new LambdaSearch(validationRows, Row.gold(splits.validation()), folds);
        Lambdas fitted = search.best(fold -> true);
        Map<Integer, Lambdas> withoutFold = new HashMap<>();
        return new Decoded(
                apply(
                        validationRows,
                        row -> withoutFold.computeIfAbsent(folds[row], own -> search.best(fold -> fold != own))),
                Optional.of(apply(validationRows, row -> fitted)),
                apply(testRows, row -> fitted),
                named(fitted));
    }

    /** New rows, under the lambdas that {@link #decode} settled on. */
    double[][] predict(
            List<Row> rows, double[][] raw, Map<String, Double> fitted, Function<List<Row>, double[][]> entitiesAlone) {
        Lambdas lambdas = new Lambdas(fitted.getOrDefault(ENTITY, 0.0), fitted.getOrDefault(NEGATIVE, 0.0));
        return apply(evidence(rows, raw, entitiesAlone), row -> lambdas);
    }

    private List<RowEvidence> evidence(List<Row> rows, double[][] raw, Function<List<Row>, double[][]> entitiesAlone) {
        double[][] alone = settings.get(RelationDefinition.CORE) ? entitiesAlone.apply(rows) : raw;
        return IntStream.range(0, rows.size())
                .mapToObj(row -> new RowEvidence(
                        raw[row],
                        alone[row],
                        allowed.of(rows.get(row)),
                        splits.labels().negativeIndex()))
                .toList();
    }

    private static double[][] apply(List<RowEvidence> rows, IntFunction<Lambdas> lambdas) {
        return IntStream.range(0, rows.size())
                .mapToObj(row -> rows.get(row).distribution(lambdas.apply(row)))
                .toArray(double[][]::new);
    }

    private static Map<String, Double> named(Lambdas lambdas) {
        return Map.of(ENTITY, lambdas.entity(), NEGATIVE, lambdas.negative());
    }
}
