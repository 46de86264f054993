package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.List;

/** The word embeddings. */
public interface WordTable {
    /** [ids] to [ids, width], in fp32. */
    Tensor lookup(int[] ids);

    /** [slots, width] */
    default Tensor embed(PackedBatch batch) {
        return lookup(batch.ids());
    }

    /** Every row is a trained weight. */
    static WordTable whole(WeightSet weights, ModelConfig config) {
        Weight table = weights.load(
                List.of(config.architecture().wordTable()),
                DataType.FLOAT32,
                config.vocabulary(),
                config.embeddingWidth());
        return table.asTable()::rows;
    }

    /** A whole table that also serves as the output layer of a language model. */
    record Tied(Weight table) implements WordTable {
        public static Tied load(WeightSet weights, ModelConfig config) {
            return new Tied(weights.load(
                    List.of(config.architecture().wordTable()),
                    weights.productType(),
                    config.vocabulary(),
                    config.embeddingWidth()));
        }

        @Override
        public Tensor lookup(int[] ids) {
            return table.value().rowsWithSparseGradient(Tensor.indices(ids)).to(DataType.FLOAT32);
        }
    }
}
