package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Word embeddings of which only the rows in the training data are weights. The others get no gradient, so under
 * decoupled weight decay they all shrink alike: one weight, which starts at 1 and gets no gradient either, tracks that.
 */
public final class UsedRowsTable implements WordTable {
    private static final String IDS = "embeddings.word_embeddings.used_ids";
    private static final String ROWS = "embeddings.word_embeddings.used_rows";
    private static final String SCALE = "embeddings.word_embeddings.unused_scale";

    private final Tensor original; // [vocabulary, width], mapped from its file
    private final int[] usedIds; // ascending
    private final Weight usedRows;
    private final Weight unusedScale;

    public UsedRowsTable(WeightSet weights, ModelConfig config, List<Tokens> trainingInputs) {
        BitSet used = new BitSet();
        trainingInputs.forEach(input -> Arrays.stream(input.ids()).forEach(used::set));
        usedIds = used.stream().toArray();
        if (weights.source().has(IDS)
                && !Arrays.equals(
                        weights.source().get(IDS, usedIds.length).toFloats(),
                        Tensor.indices(usedIds).toFloats())) {
            throw new IllegalStateException("The stage before this one trained other embedding rows");
        }
        original = weights.source().get(NAME, config.vocabulary(), config.embeddingWidth());
        usedRows = weights.loadOrCreate(
                ROWS, DataType.FLOAT32, () -> originalRows(usedIds), usedIds.length, config.embeddingWidth());
        unusedScale = weights.loadOrCreate(SCALE, DataType.FLOAT32, Initializer.constant(1, 1, 1), 1, 1);
        weights.record(IDS, usedIds);
    }

    @Override
    public Tensor lookup(int[] ids) {
        int[] rows =
                Arrays.stream(ids).map(id -> Arrays.binarySearch(usedIds, id)).toArray();
        Tensor found = usedRows.value()
                .rows(Tensor.indices(
                        Arrays.stream(rows).map(row -> Math.max(row, 0)).toArray()));
        int[] unused =
                IntStream.range(0, ids.length).filter(slot -> rows[slot] < 0).toArray();
        if (unused.length == 0) {
            return found;
        }
        Tensor decayed = originalRows(
                        Arrays.stream(unused).map(slot -> ids[slot]).toArray())
                .times(unusedScale.master());
        return found.withRows(Tensor.indices(unused), decayed);
    }

    private Tensor originalRows(int[] ids) {
        return original.rows(Tensor.indices(ids).toHost()).to(DataType.FLOAT32).toDevice();
    }
}
