package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Word embeddings with what a task adds to them. The additions are new, so they train even if the rest is frozen. */
public final class ExtendedTable implements WordTable {
    public static final String ADDED_TOKENS = "added_token_embeddings.weight";

    /**
     * What a task adds to the embeddings.
     *
     * @param tokens new tokens, whose ids follow the model's vocabulary
     * @param roles vectors for {@link Tokens#roles}, added to every token's; 0 for none
     * @param entities present if its inputs have {@link Tokens#entities}
     */
    public record Additions(int tokens, int roles, Optional<EntityVocabulary> entities) {
        public static final Additions NONE = new Additions(0, 0, Optional.empty());
    }

    private final WordTable pretrained;
    private final int vocabulary;
    private final Optional<Weight> tokens;
    private final Optional<Weight> roles;

    public ExtendedTable(WordTable pretrained, WeightSet weights, ModelConfig config, Additions additions, long seed) {
        Initializer initializer = new Initializer(TrainingParameters.HeadInit.NORMAL, config.initializerRange(), seed);
        int width = config.embeddingWidth();
        BiFunction<String, Integer, Optional<Weight>> table = (name, rows) -> rows == 0
                ? Optional.empty()
                : Optional.of(weights.loadOrCreate(
                        name, DataType.FLOAT32, () -> initializer.matrix(name, rows, width), rows, width));
        this.pretrained = pretrained;
        this.vocabulary = config.vocabulary();
        this.tokens = table.apply(ADDED_TOKENS, additions.tokens());
        this.roles = table.apply("role_embeddings.weight", additions.roles());
    }

    @Override
    public Tensor lookup(int[] ids) {
        int[] added = IntStream.range(0, ids.length)
                .filter(slot -> ids[slot] >= vocabulary)
                .toArray();
        if (added.length == 0) {
            return pretrained.lookup(ids);
        }
        // Any row that the batch has anyway can hold their places.
        int standIn = Arrays.stream(ids).min().orElseThrow();
        Tensor rows = tokens.orElseThrow()
                .value()
                .rows(Tensor.indices(
                        Arrays.stream(added).map(slot -> ids[slot] - vocabulary).toArray()));
        return pretrained
                .lookup(Arrays.stream(ids)
                        .map(id -> id < vocabulary ? id : standIn)
                        .toArray())
                .withRows(Tensor.indices(added), rows);
    }

    @Override
    public Tensor embed(PackedBatch batch) {
        Tensor words = lookup(batch.ids());
        return roles.map(table -> words.plus(table.value().rows(Tensor.indices(batch.roles()))))
                .orElse(words);
    }
}
