package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** LUKE's attention, in which the query depends on whether a word or an entity asks, and on which of them it asks. */
final class EntityAwareAttention {
    /** A layer's further queries. Those of words for words are the usual ones. */
    private record Queries(Linear wordsForEntities, Linear entitiesForWords, Linear entitiesForEntities) {}

    private final ModelConfig config;
    private final DataType type;
    private final List<Queries> layers = new ArrayList<>();

    EntityAwareAttention(WeightSet weights, ModelConfig config) {
        this.config = config;
        this.type = weights.productType();
        for (int index = 0; index < config.layers(); index++) {
            String prefix = LayerNames.prefix(config, index) + "attention.self.";
            Function<String, Linear> query =
                    kind -> Linear.load(weights, config.width(), config.width(), prefix + kind + "_query");
            layers.add(new Queries(query.apply("w2e"), query.apply("e2w"), query.apply("e2e")));
        }
    }

    /** For each layer, the attention that {@link EncoderLayer#apply} takes. */
    IntFunction<EncoderLayer.Mixer> over(PackedBatch batch, TokenRows rows, Pass pass, double dropout) {
        Lanes lanes = batch.lanes();
        LaneAttention attention = new LaneAttention(lanes, lanes, config, type);
        Tensor entityRows = Tensor.indices(rows.of(batch.entitySlots()));
        Tensor isEntity = rows.fromLanes(Tensor.indices(lanes.bySlot(
                        0,
                        (input, position) ->
                                position < batch.inputs().get(input).length() ? 0 : 1))
                .to(type)
                .reshape(-1, 1));
        UnaryOperator<Tensor> byHead =
                part -> attention.byHead(rows.toLanes(part), 1).get(0);
        return layer -> (input, queryKeyValue) -> {
            Queries queries = layers.get(layer);
            // Each is [rows, width].
            List<Tensor> parts =
                    queryKeyValue.apply(input).reshape(-1, 3, config.width()).unbind(1);
            Tensor entities = input.rows(entityRows);
            Tensor forWords =
                    parts.get(0).withRows(entityRows, queries.entitiesForWords().apply(entities));
            Tensor forEntities = queries.wordsForEntities()
                    .apply(input)
                    .withRows(entityRows, queries.entitiesForEntities().apply(entities));
            // Each key is zero in one of the two products.
            Tensor entityKeys = parts.get(1).times(isEntity);
            Tensor wordKeys = parts.get(1).minus(entityKeys);
            Tensor scores = attention.scores(
                    attention.scores(attention.barrier(), byHead.apply(forWords), byHead.apply(wordKeys)),
                    byHead.apply(forEntities),
                    byHead.apply(entityKeys));
            return rows.fromLanes(attention.mix(scores, byHead.apply(parts.get(2)), pass, dropout));
        };
    }
}
