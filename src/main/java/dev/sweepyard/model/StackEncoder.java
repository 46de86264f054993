package dev.sweepyard.model;

import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.model.EncoderLayer.Mixer;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Like layers over a sequence that keeps its length: every architecture but Funnel. */
final class StackEncoder implements Encoder {
    static final String FINAL_NORM = "ln_f";

    private final ModelConfig config;
    private final DataType productType;
    private final double attentionDropout;
    private final Embeddings embeddings;
    private final Optional<EntityEmbeddings> entities;
    private final List<EncoderLayer> layers;
    private final Optional<EntityAwareAttention> awareAttention;
    private final Optional<LayerNorm> finalNorm;

    StackEncoder(
            WeightSet weights,
            ModelConfig config,
            Embeddings embeddings,
            Optional<EntityEmbeddings> entities,
            ModelConfig.Dropouts dropouts) {
        this.config = config;
        this.productType = weights.productType();
        this.attentionDropout = dropouts.attention();
        this.embeddings = embeddings;
        this.entities = entities;
        this.layers = IntStream.range(0, config.layers())
                .mapToObj(index -> new EncoderLayer(weights, config, dropouts, index))
                .toList();
        this.awareAttention = config.entities()
                .filter(table -> table.awareAttention() && entities.isPresent())
                .map(table -> new EntityAwareAttention(weights, config));
        this.finalNorm = config.architecture() == Architecture.GPT2
                ? Optional.of(LayerNorm.load(weights, FINAL_NORM, config.width(), config.normEpsilon()))
                : Optional.empty();
    }

    @Override
    public Tensor encode(List<Tokens> inputs, List<int[]> positions, Pass pass) {
        PackedBatch batch = PackedBatch.of(inputs, pass);
        TokenRows rows = new TokenRows(batch.lanes());
        IntFunction<Mixer> attentions = awareAttention
                .map(aware -> aware.over(batch, rows, pass, attentionDropout))
                .orElseGet(() -> plainAttention(batch, rows, pass));
        Tensor picked = Tensor.indices(rows.of(batch.lanes().slots(positions)));
        int last = layers.size() - 1;
        Mixer lastAttention = awareAttention.isEmpty() && FoldedAttention.suits(positions, config)
                ? foldedAttention(batch, rows, positions, pass)
                : (input, queryKeyValue) ->
                        attentions.apply(last).mix(input, queryKeyValue).rows(picked);
        return Scope.keep(() -> {
            Tensor states = Scope.keep(() -> rows.fromLanes(embed(batch, pass)));
            for (int index = 0; index < last; index++) {
                states = layers.get(index).apply(states, attentions.apply(index), states, pass);
            }
            Tensor output = layers.get(last).apply(states, lastAttention, states.rows(picked), pass);
            return finalNorm.isPresent() ? finalNorm.get().apply(output) : output;
        });
    }

    private IntFunction<Mixer> plainAttention(PackedBatch batch, TokenRows rows, Pass pass) {
        Attention attention = Attention.of(batch, config, productType);
        return layer -> (input, queryKeyValue) ->
                rows.fromLanes(attention.apply(rows.toLanes(queryKeyValue.apply(input)), pass, attentionDropout));
    }

    private Mixer foldedAttention(PackedBatch batch, TokenRows rows, List<int[]> positions, Pass pass) {
        FoldedAttention attention = new FoldedAttention(batch.lanes(), positions, config, productType);
        return (input, queryKeyValue) -> attention.apply(rows.toLanes(input), queryKeyValue, pass, attentionDropout);
    }

    private Tensor embed(PackedBatch batch, Pass pass) {
        Tensor words = embeddings.apply(batch, pass);
        return entities.map(table -> words.withRows(Tensor.indices(batch.entitySlots()), table.apply(batch, pass)))
                .orElse(words);
    }
}
