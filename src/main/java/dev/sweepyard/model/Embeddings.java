package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.Optional;

/** Word, position and segment embeddings, summed and normalised. */
final class Embeddings {
    static final String PREFIX = "embeddings";

    private final WordTable words;
    private final Weight positions;
    private final Weight segments;
    private final LayerNorm norm;
    private final Optional<Linear> projection;
    private final int firstPosition;
    private final double dropout;

    Embeddings(WeightSet weights, ModelConfig config, WordTable words, double dropout) {
        int width = config.embeddingWidth();
        this.words = words;
        this.positions = weights.load(
                List.of(PREFIX + ".position_embeddings.weight"), DataType.FLOAT32, config.positions(), width);
        this.segments = weights.load(
                List.of(PREFIX + ".token_type_embeddings.weight"), DataType.FLOAT32, config.segmentTypes(), width);
        this.norm = LayerNorm.load(weights, PREFIX + ".LayerNorm", width, config.normEpsilon());
        this.projection = width == config.width()
                ? Optional.empty()
                : Optional.of(Linear.load(weights, width, config.width(), PREFIX + "_project"));
        this.firstPosition = config.firstPosition();
        this.dropout = dropout;
    }

    /** [slots, width] */
    Tensor apply(PackedBatch batch, Pass pass) {
        Tensor sum = words.embed(batch)
                .plus(segments.value().rows(Tensor.indices(batch.segments())))
                .plus(positions.value().rows(Tensor.indices(batch.positions(firstPosition))));
        Tensor states = pass.dropout(norm.apply(sum), dropout);
        return projection
                .map(linear -> linear.apply(states).to(DataType.FLOAT32))
                .orElse(states);
    }
}
