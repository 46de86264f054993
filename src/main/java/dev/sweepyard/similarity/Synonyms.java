package dev.sweepyard.similarity;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multisets;
import dev.sweepyard.data.Holdout;
import dev.sweepyard.data.Row;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.train.RunInputs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Synonyms for EDA: the user's, or else the training words that lie nearest in the pretrained embeddings. */
final class Synonyms {
    private static final int NEIGHBOURS = 3;
    /** Only the commonest words are compared, as the work grows with the square of their number. */
    private static final int MAX_WORDS = 16_384;

    private static final int WORDS_PER_PRODUCT = 512;

    private Synonyms() {}

    /** The words are those of the training text, with their repeats. */
    static Map<String, List<String>> of(RunInputs run, List<String> words) {
        return run.splits().synonyms().isEmpty()
                ? Scope.call(() -> nearest(run, words))
                : fromFile(run.splits().synonyms());
    }

    private static Map<String, List<String>> fromFile(List<Row> lines) {
        Map<String, List<String>> synonyms = new HashMap<>();
        for (Row line : lines) {
            List<String> entry = DataFormats.synonyms(line.input(DataFormats.TEXT));
            synonyms.computeIfAbsent(entry.get(0), word -> new ArrayList<>()).addAll(entry.subList(1, entry.size()));
        }
        return synonyms;
    }

    /** A word's vector is the sum of its pieces' embeddings, and nearness is the cosine. */
    private static Map<String, List<String>> nearest(RunInputs run, List<String> text) {
        Tokenizer tokenizer = run.tokenizers().apply(run.settings().get(TrainingParameters.MAX_LENGTH));
        Set<Integer> special = tokenizer.specialIds();
        List<String> common = Multisets.copyHighestCountFirst(ImmutableMultiset.copyOf(text)).elementSet().stream()
                .filter(word -> word.codePoints().anyMatch(Character::isLetter))
                .limit(MAX_WORDS)
                .toList();
        List<Tokens> pieces = tokenizer.encodeWords(common);
        List<Integer> known = IntStream.range(0, common.size())
                .filter(i -> pieces.get(i).length() > 0
                        && Arrays.stream(pieces.get(i).ids()).noneMatch(special::contains))
                .boxed()
                .toList();
        if (known.size() < 2) {
            return Map.of();
        }
        List<String> words = Holdout.pick(common, known);
        Tensor vectors = unitVectors(run.model(), Holdout.pick(pieces, known)); // [words, width]
        int found = Math.min(NEIGHBOURS + 1, words.size()); // a word is its own nearest
        Map<String, List<String>> synonyms = new HashMap<>();
        for (int start = 0; start < words.size(); start += WORDS_PER_PRODUCT) {
            int first = start;
            int count = Math.min(WORDS_PER_PRODUCT, words.size() - start);
            float[] top = Scope.call(() -> vectors.narrow(first, count)
                    .matmul(vectors.transpose(0, 1))
                    .topIndices(found)
                    .toFloats());
            for (int row = 0; row < count; row++) {
                String word = words.get(start + row);
                synonyms.put(
                        word,
                        IntStream.range(row * found, (row + 1) * found)
                                .mapToObj(i -> words.get((int) top[i]))
                                .filter(other -> !other.equals(word))
                                .toList());
            }
        }
        return synonyms;
    }

    private static Tensor unitVectors(ModelFiles model, List<Tokens> words) {
        ModelConfig config = model.config();
        Tensor table = new Checkpoint(model, List.of())
                .get(config.architecture().wordTable(), config.vocabulary(), config.embeddingWidth());
        int[] ids =
                words.stream().flatMapToInt(word -> Arrays.stream(word.ids())).toArray();
        int[] owners = IntStream.range(0, words.size())
                .flatMap(word -> IntStream.range(0, words.get(word).length()).map(piece -> word))
                .toArray();
        Tensor pieces = table.rows(Tensor.indices(ids).toHost()).to(DataType.FLOAT32);
        Tensor sums = Tensor.zeros(DataType.FLOAT32, words.size(), config.embeddingWidth())
                .toHost()
                .plusRows(Tensor.indices(owners).toHost(), pieces)
                .toDevice();
        return sums.over(sums.rowNorms().atLeast(1e-12));
    }
}
