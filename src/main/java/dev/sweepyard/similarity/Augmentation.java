package dev.sweepyard.similarity;

import static dev.sweepyard.recipe.SimilarityDefinition.FIRST;
import static dev.sweepyard.recipe.SimilarityDefinition.SECOND;
import static dev.sweepyard.recipe.SimilarityDefinition.pair;

import dev.sweepyard.data.Holdout;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.train.Translator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Grows and rebalances the training rows: back-translation and EDA of the original pairs, then switching, then
 * undersampling with copied pairs.
 *
 * @param synonyms gives the synonyms for the training text's words
 */
record Augmentation(
        Settings settings, Translator translator, Function<List<String>, Map<String, List<String>>> synonyms) {
    List<Row> apply(List<Row> original) {
        List<Row> rows = new ArrayList<>(original);
        rows.addAll(backTranslated(original));
        rows.addAll(edaVariants(original));
        if (settings.get(SimilarityDefinition.SWITCH)) {
            rows.addAll(rows.stream()
                    .map(row -> pair(row.id(), row.input(SECOND), row.input(FIRST), row.label()))
                    .toList());
        }
        return rebalanced(rows);
    }

    private List<Row> backTranslated(List<Row> original) {
        List<Row> chosen = sample(original, settings.get(SimilarityDefinition.BACK_TRANSLATION), "back-translation");
        if (chosen.isEmpty()) {
            return List.of();
        }
        String source = settings.get(SimilarityDefinition.SOURCE_LANGUAGE);
        String pivot = settings.get(SimilarityDefinition.PIVOT_LANGUAGE);
        List<String> sentences = chosen.stream()
                .flatMap(row -> Stream.of(row.input(FIRST), row.input(SECOND)))
                .toList();
        List<String> back = translator.translate(translator.translate(sentences, source, pivot), pivot, source).stream()
                .map(TextFile::tidy)
                .toList();
        return IntStream.range(0, chosen.size())
                .mapToObj(i -> pair(
                        chosen.get(i).id(),
                        back.get(2 * i),
                        back.get(2 * i + 1),
                        chosen.get(i).label()))
                .filter(row -> !row.inputs().containsValue(""))
                .filter(Predicate.not(Set.copyOf(chosen)::contains))
                .toList();
    }

    private List<Row> edaVariants(List<Row> original) {
        int copies = settings.get(SimilarityDefinition.EDA_COPIES);
        if (copies == 0) {
            return List.of();
        }
        List<SimilarityDefinition.EdaOperation> operations = settings.get(SimilarityDefinition.EDA_OPERATIONS);
        Map<String, List<String>> known = Eda.needsSynonyms(operations)
                ? synonyms.apply(original.stream()
                        .flatMap(row -> Stream.of(row.input(FIRST), row.input(SECOND)))
                        .flatMap(text -> Eda.words(text).stream())
                        .toList())
                : Map.of();
        Eda eda = new Eda(operations, settings.get(SimilarityDefinition.EDA_ALPHA), known, random("eda"));
        List<Row> variants = new ArrayList<>();
        for (Row row : original) {
            List<String> firsts = eda.variants(row.input(FIRST), copies);
            List<String> seconds = eda.variants(row.input(SECOND), copies);
            IntStream.range(0, copies)
                    .forEach(i -> variants.add(pair(row.id(), firsts.get(i), seconds.get(i), row.label())));
        }
        return variants;
    }

    private List<Row> rebalanced(List<Row> rows) {
        List<Integer> zeros = IntStream.range(0, rows.size())
                .filter(i -> rows.get(i).gold() == 0)
                .boxed()
                .toList();
        List<Integer> dropped = sample(zeros, settings.get(SimilarityDefinition.UNDERSAMPLE), "undersampling");
        double top = Arrays.stream(Row.gold(rows)).max().orElseThrow();
        List<Row> kept = new ArrayList<>(Holdout.without(rows, dropped));
        for (Row row : sample(Holdout.pick(rows, dropped), settings.get(SimilarityDefinition.COPIED_PAIRS), "copies")) {
            kept.add(pair(row.id(), row.input(FIRST), row.input(FIRST), top));
        }
        return kept;
    }

    private <T> List<T> sample(List<T> items, double share, String purpose) {
        return Seeds.shuffled(items, random(purpose)).subList(0, (int) Math.round(share * items.size()));
    }

    private Random random(String purpose) {
        return Seeds.random(settings.get(TrainingParameters.SEED), purpose);
    }
}
