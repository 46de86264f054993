package dev.sweepyard.model;

import com.google.common.collect.ImmutableList;
import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.Optional;

/** Word embeddings, plus those of positions and segments, then normalised: each step if the architecture has it. */
final class Embeddings {
    /** What the names of the embeddings' weights start with, in any architecture. */
    static final ImmutableList<String> PREFIXES = ImmutableList.of("embeddings", "entity_embeddings", "wte.", "wpe.");

    private record Names(Optional<String> positions, Optional<String> segments, Optional<String> norm) {
        static Names of(Architecture architecture) {
            Optional<String> positions = Optional.of("embeddings.position_embeddings.weight");
            Optional<String> norm = Optional.of("embeddings.LayerNorm");
            return switch (architecture) {
                case BERT, ROBERTA, ELECTRA, LUKE ->
                    new Names(positions, Optional.of("embeddings.token_type_embeddings.weight"), norm);
                case DISTILBERT -> new Names(positions, Optional.empty(), norm);
                case GPT2 -> new Names(Optional.of("wpe.weight"), Optional.empty(), Optional.empty());
                case FUNNEL -> new Names(Optional.empty(), Optional.empty(), Optional.of("embeddings.layer_norm"));
            };
        }
    }

    private final WordTable words;
    private final Optional<Weight> positions;
    private final Optional<Weight> segments;
    private final Optional<LayerNorm> norm;
    private final Optional<Linear> projection;
    private final int firstPosition;
    private final double dropout;

    Embeddings(WeightSet weights, ModelConfig config, WordTable words, double dropout) {
        int width = config.embeddingWidth();
        Names names = Names.of(config.architecture());
        this.words = words;
        this.positions =
                names.positions().map(name -> weights.load(List.of(name), DataType.FLOAT32, config.positions(), width));
        this.segments = names.segments()
                .map(name -> weights.load(List.of(name), DataType.FLOAT32, config.segmentTypes(), width));
        this.norm = names.norm().map(name -> LayerNorm.load(weights, name, width, config.normEpsilon()));
        this.projection = width == config.width()
                ? Optional.empty()
                : Optional.of(Linear.load(weights, width, config.width(), "embeddings_project"));
        this.firstPosition = config.firstPosition();
        this.dropout = dropout;
    }

    /** [slots, width] */
    Tensor apply(PackedBatch batch, Pass pass) {
        Tensor sum = plusRows(
                plusRows(words.embed(batch), segments, batch.segments()), positions, batch.positions(firstPosition));
        Tensor states = pass.dropout(norm.map(layer -> layer.apply(sum)).orElse(sum), dropout);
        return projection
                .map(linear -> linear.apply(states).to(DataType.FLOAT32))
                .orElse(states);
    }

    private static Tensor plusRows(Tensor sum, Optional<Weight> table, int[] ids) {
        return table.map(rows -> sum.plus(rows.value().rows(Tensor.indices(ids))))
                .orElse(sum);
    }
}
