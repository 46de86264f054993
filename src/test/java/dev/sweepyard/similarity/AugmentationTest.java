package dev.sweepyard.similarity;

import static dev.sweepyard.recipe.SimilarityDefinition.pair;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import dev.sweepyard.Fixtures;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.recipe.SimilarityDefinition.EdaOperation;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Translator;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.RealVector;
import org.junit.jupiter.api.Test;

class AugmentationTest {
    private static final List<Row> ROWS = IntStream.range(0, 40)
            .mapToObj(i -> pair("" + i, "a b c " + i, "d e f " + i, i < 20 ? 0.0 : 4.5))
            .toList();
    private static final String SENTENCE = "w0 w1 w2 w3 w4 w5 w6 w7 w8 w9";

    @Test
    void defaultsChangeNothing() {
        assertThat(augment("{}")).isEqualTo(ROWS);
    }

    @Test
    void switchesThenUndersamplesThenCopiesAtTheTopLabel() {
        assertThat(augment("{'switch_sentences':true}"))
                .hasSize(80)
                .containsAll(ROWS)
                .contains(pair("25", "d e f 25", "a b c 25", 4.5));
        List<Row> rows = augment("{'switch_sentences':true,'undersample_zero':0.5,'copied_pairs':0.5}");
        assertThat(rows).hasSize(70).filteredOn(row -> row.gold() == 0).hasSize(20);
        assertThat(rows)
                .filteredOn(row -> row.input("sentence1").equals(row.input("sentence2")))
                .hasSize(10)
                .allMatch(row -> row.gold() == 4.5);
    }

    @Test
    void backTranslationAddsChangedPairsWithTheirLabels() {
        Translator translator = (texts, source, target) -> texts.stream()
                .map(text -> text.endsWith(" 7") ? text : text + " " + source + ">" + target)
                .toList();
        List<Row> rows = new Augmentation(Fixtures.settings("{'back_translation':1}"), translator, words -> Map.of())
                .apply(ROWS);
        assertThat(rows).hasSize(79).contains(pair("30", "a b c 30 ko>en en>ko", "d e f 30 ko>en en>ko", 4.5));
    }

    @Test
    void edaAddsVariantsBySeedAndKeepsTheOriginals() {
        List<Row> rows = augment("{'eda_copies':3}");
        assertThat(rows)
                .hasSize(160)
                .containsAll(ROWS)
                .isEqualTo(augment("{'eda_copies':3}"))
                .isNotEqualTo(augment("{'eda_copies':3,'seed':1}"));
        assertThat(rows)
                .allMatch(row ->
                        row.gold() == ROWS.get(Integer.parseInt(row.id())).gold());
    }

    @Test
    void eachEdaOperationDoesWhatItsNameSays() {
        List<String> original = Eda.words(SENTENCE);
        assertThat(variants(EdaOperation.SYNONYM, SENTENCE)).allSatisfy(words -> {
            assertThat(words).filteredOn(word -> word.startsWith("W")).hasSize(2);
            assertThat(String.join(" ", words)).isEqualToIgnoringCase(SENTENCE);
        });
        assertThat(variants(EdaOperation.INSERT, SENTENCE))
                .allSatisfy(words -> assertThat(words).hasSize(12).containsSubsequence(original));
        assertThat(variants(EdaOperation.SWAP, SENTENCE))
                .allSatisfy(words -> assertThat(words).containsExactlyInAnyOrderElementsOf(original))
                .anyMatch(words -> !words.equals(original));
        assertThat(variants(EdaOperation.DELETE, SENTENCE).stream()
                        .mapToInt(List::size)
                        .average()
                        .orElseThrow())
                .isCloseTo(8, within(0.2));
        assertThat(variants(EdaOperation.DELETE, "alone")).containsOnly(List.of("alone"));
    }

    @Test
    void cleaningKeepsLettersOfAnyScript() {
        assertThat(SimilarityTask.clean("Wow!! 방이_2개, 漢字ㅋㅋ😀")).isEqualTo("wow   방이_2개  漢字ㅋㅋ ");
    }

    @Test
    void synonymsComeFromTheUsersFileIfThereIsOne() {
        RunInputs run = Fixtures.run(Fixtures.model("bert"), Fixtures.settings("{}"), ROWS, ROWS);
        Splits splits = new Splits(
                ROWS,
                ROWS,
                List.of(),
                List.of(),
                List.of(),
                DataFormats.read("synonyms", DataFile.of("s.txt", "크다, 넓다\t거대하다\r\n\n크다;많다\n")),
                Labels.NONE);
        assertThat(Synonyms.of(
                        new RunInputs(
                                run.definition(),
                                run.settings(),
                                splits,
                                run.metric(),
                                run.model(),
                                run.tokenizers(),
                                run.translator()),
                        List.of()))
                .isEqualTo(Map.of("크다", List.of("넓다", "거대하다", "많다")));
    }

    @Test
    void otherwiseTheyAreTheNearestWordsByCosine() {
        RunInputs run = Fixtures.run(Fixtures.model("xlm-roberta"), Fixtures.settings("{}"), ROWS, ROWS);
        List<String> words = List.of("커피", "영화", "기차", "버스", "바다", "하늘", "방이", "주세요");
        float[] table = Scope.call(() -> new Checkpoint(run.model(), List.of())
                .get(
                        run.model().config().architecture().wordTable(),
                        run.model().config().vocabulary(),
                        16)
                .toFloats());
        Function<String, RealVector> vector = word -> new ArrayRealVector(IntStream.range(0, 16)
                .mapToDouble(axis -> Arrays.stream(run.tokenizers()
                                .apply(32)
                                .encodeWords(List.of(word))
                                .get(0)
                                .ids())
                        .mapToDouble(id -> table[16 * id + axis])
                        .sum())
                .toArray());

        Map<String, List<String>> synonyms = Synonyms.of(run, Lists.asList("unknown", words.toArray(String[]::new)));
        assertThat(synonyms).containsOnlyKeys(words);
        synonyms.forEach((word, found) -> assertThat(found)
                .isEqualTo(words.stream()
                        .sorted(Comparator.comparingDouble(
                                other -> -vector.apply(word).cosine(vector.apply(other))))
                        .skip(1)
                        .limit(3)
                        .toList()));
    }

    private static List<List<String>> variants(EdaOperation operation, String text) {
        Map<String, List<String>> synonyms = Eda.words(SENTENCE).stream()
                .collect(Collectors.toMap(word -> word, word -> List.of(word.toUpperCase(Locale.ROOT))));
        return new Eda(List.of(operation), 0.2, synonyms, new Random(1))
                .variants(text, 500).stream().map(Eda::words).toList();
    }

    private static List<Row> augment(String settings) {
        return new Augmentation(Fixtures.settings(settings), Fixtures.NO_TRANSLATOR, words -> Map.of("a", List.of("z")))
                .apply(ROWS);
    }
}
