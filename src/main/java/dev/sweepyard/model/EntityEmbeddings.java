package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** LUKE's input for the subject and the object: a mask entity, placed at the mean position of its tokens. */
final class EntityEmbeddings {
    private static final String PREFIX = "entity_embeddings.";
    /** LUKE was pretrained on no longer mentions. */
    private static final int LONGEST_MENTION = 30;

    private final int[] pair;
    private final WordTable table;
    private final Optional<Weight> projection;
    private final Weight positions;
    private final Weight segments;
    private final LayerNorm norm;
    private final double dropout;

    EntityEmbeddings(WeightSet weights, ModelConfig config, EntityVocabulary vocabulary, double dropout) {
        ModelConfig.Entities entities = config.entities().orElseThrow();
        int width = config.width();
        this.pair = new int[] {vocabulary.subject(), vocabulary.object()};
        this.table = new UsedRowsTable(
                weights, EntityVocabulary.TABLE, entities.vocabulary(), entities.width(), Arrays.stream(pair));
        this.projection = entities.width() == width
                ? Optional.empty()
                : Optional.of(load(weights, "entity_embedding_dense", width, entities.width()));
        this.positions = load(weights, "position_embeddings", config.positions(), width);
        this.segments = load(weights, "token_type_embeddings", config.segmentTypes(), width);
        this.norm = LayerNorm.load(weights, PREFIX + "LayerNorm", width, config.normEpsilon());
        this.dropout = dropout;
    }

    /** [2 * inputs, width]: each input's subject, then its object. */
    Tensor apply(PackedBatch batch, Pass pass) {
        Tensor masks = table.lookup(pair);
        Tensor shared = projection
                .map(matrix -> masks.linear(matrix.value()))
                .orElse(masks)
                .plus(segments.value().narrow(0, 1)); // [2, width]
        List<Tokens.Range> mentions = batch.inputs().stream()
                .flatMap(input -> input.entities().stream())
                .toList();
        Tensor sum =
                meanPositions(mentions).reshape(batch.inputs().size(), 2, -1).plus(shared);
        return pass.dropout(norm.apply(sum.reshape(mentions.size(), -1)), dropout);
    }

    private Tensor meanPositions(List<Tokens.Range> mentions) {
        int reach = mentions.stream().mapToInt(Tokens.Range::end).max().orElseThrow();
        float[] shares = new float[mentions.size() * reach];
        for (int index = 0; index < mentions.size(); index++) {
            Tokens.Range mention = mentions.get(index);
            int length = Math.min(mention.end() - mention.start(), LONGEST_MENTION);
            int first = index * reach + mention.start();
            Arrays.fill(shares, first, first + length, 1f / length);
        }
        return Tensor.of(shares, mentions.size(), reach)
                .matmul(positions.value().narrow(0, reach));
    }

    private static Weight load(WeightSet weights, String name, int rows, int columns) {
        return weights.load(List.of(PREFIX + name + ".weight"), DataType.FLOAT32, rows, columns);
    }
}
