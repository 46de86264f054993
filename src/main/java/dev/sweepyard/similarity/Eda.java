package dev.sweepyard.similarity;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.recipe.SimilarityDefinition.EdaOperation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Easy Data Augmentation (Wei and Zou, 2019) on words between spaces. */
record Eda(List<EdaOperation> operations, double alpha, Map<String, List<String>> synonyms, Random random) {
    private static final int INSERTION_TRIES = 10;
    private static final Splitter SPACES = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

    static List<String> words(String text) {
        return SPACES.splitToList(text);
    }

    static boolean needsSynonyms(List<EdaOperation> operations) {
        return operations.contains(EdaOperation.SYNONYM) || operations.contains(EdaOperation.INSERT);
    }

    /** Each operation offers equally many, and the variants are drawn from those. */
    List<String> variants(String text, int count) {
        List<EdaOperation> offered = Collections.nCopies(count / operations.size() + 1, operations).stream()
                .flatMap(List::stream)
                .toList();
        return Seeds.shuffled(offered, random).subList(0, count).stream()
                .map(operation -> apply(operation, text))
                .toList();
    }

    private String apply(EdaOperation operation, String text) {
        List<String> words = new ArrayList<>(words(text));
        if (words.isEmpty()) {
            return text;
        }
        int changes = Math.max(1, (int) (alpha * words.size()));
        switch (operation) {
            case SYNONYM -> replace(words, changes);
            case INSERT -> IntStream.range(0, changes).forEach(change -> insert(words));
            case SWAP -> IntStream.range(0, changes).forEach(change -> swap(words));
            case DELETE -> delete(words);
        }
        return String.join(" ", words);
    }

    private void replace(List<String> words, int changes) {
        List<String> candidates =
                words.stream().distinct().filter(synonyms::containsKey).toList();
        Map<String, String> replacements = new HashMap<>();
        Seeds.shuffled(candidates, random).stream()
                .limit(changes)
                .forEach(word -> replacements.put(word, any(requireNonNull(synonyms.get(word)))));
        words.replaceAll(word -> replacements.getOrDefault(word, word));
    }

    private void insert(List<String> words) {
        for (int attempt = 0; attempt < INSERTION_TRIES; attempt++) {
            List<String> found = synonyms.get(any(words));
            if (found != null) {
                words.add(random.nextInt(words.size() + 1), any(found));
                return;
            }
        }
    }

    private void swap(List<String> words) {
        if (words.size() > 1) {
            int first = random.nextInt(words.size());
            Collections.swap(words, first, (first + 1 + random.nextInt(words.size() - 1)) % words.size());
        }
    }

    private void delete(List<String> words) {
        String survivor = any(words);
        words.removeIf(word -> random.nextDouble() < alpha);
        if (words.isEmpty()) {
            words.add(survivor);
        }
    }

    private String any(List<String> options) {
        return options.get(random.nextInt(options.size()));
    }
}
