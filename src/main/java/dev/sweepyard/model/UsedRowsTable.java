package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Embeddings of which only the rows in the training data are weights. The others get no gradient, so under
 * decoupled weight decay they all shrink alike: one weight, which starts at 1 and gets no gradient either, tracks that.
 */
public final class UsedRowsTable implements WordTable {
    private static final String IDS = ".used_ids";
    private static final String ROWS = ".used_rows";
    private static final String SCALE = ".unused_scale";

    private final Tensor original; // [vocabulary, width], mapped from its file
    private final int[] usedIds; // ascending
    private final Weight usedRows;
    private final Weight unusedScale;

    /** The word embeddings. */
    public UsedRowsTable(WeightSet weights, ModelConfig config, List<Tokens> trainingInputs) {
        this(
                weights,
                config.architecture().wordTable(),
                config.vocabulary(),
                config.embeddingWidth(),
                trainingInputs.stream().flatMapToInt(input -> Arrays.stream(input.ids())));
    }

    /**
     * The rows that earlier stages trained stay weights, whatever these ids are. A table {@code x.weight} is saved as
     * {@code x.used_ids}, {@code x.used_rows} and {@code x.unused_scale}.
     */
    UsedRowsTable(WeightSet weights, String table, int vocabulary, int width, IntStream ids) {
        String module = table.substring(0, table.lastIndexOf('.'));
        String idsName = module + IDS;
        String rowsName = module + ROWS;
        int[] earlierIds = weights.source().indices(idsName);
        BitSet used = new BitSet();
        IntStream.concat(Arrays.stream(earlierIds), ids).forEach(used::set);
        usedIds = used.get(0, vocabulary).stream().toArray();
        original = weights.source().get(table, vocabulary, width);
        unusedScale = weights.loadOrCreate(module + SCALE, DataType.FLOAT32, Initializer.constant(1, 1, 1), 1, 1);
        usedRows = weights.loadOrCreate(
                        rowsName,
                        DataType.FLOAT32,
                        () -> {
                            Tensor decayed = decayedRows(usedIds);
                            return weights.source()
                                    .find(rowsName, earlierIds.length, width)
                                    .map(trained ->
                                            decayed.withRows(Tensor.indices(rowsOf(earlierIds)), trained.toDevice()))
                                    .orElse(decayed);
                        },
                        usedIds.length,
                        width)
                .asTable();
        weights.record(idsName, usedIds);
    }

    /** Every tensor of a checkpoint as Transformers would hold it: a table that was saved in this form is whole again. */
    public static Map<String, Tensor> merged(Checkpoint checkpoint) {
        Map<String, Tensor> tensors = new TreeMap<>();
        checkpoint.names().stream()
                .filter(name -> Stream.of(IDS, ROWS, SCALE).noneMatch(name::endsWith))
                .forEach(name -> {
                    String module = name.replaceFirst("\\.weight$", "");
                    Tensor stored = checkpoint.stored(name);
                    tensors.put(
                            name,
                            !checkpoint.has(module + ROWS)
                                    ? stored
                                    : Scope.keep(() -> stored.to(DataType.FLOAT32)
                                            .times(checkpoint.stored(module + SCALE))
                                            .withRows(
                                                    checkpoint.stored(module + IDS),
                                                    checkpoint.stored(module + ROWS))));
                });
        return tensors;
    }

    @Override
    public Tensor lookup(int[] ids) {
        if (usedIds.length == 0) {
            return decayedRows(ids);
        }
        int[] rows = rowsOf(ids);
        Tensor found =
                usedRows.rows(Arrays.stream(rows).map(row -> Math.max(row, 0)).toArray());
        int[] unused =
                IntStream.range(0, ids.length).filter(slot -> rows[slot] < 0).toArray();
        if (unused.length == 0) {
            return found;
        }
        Tensor decayed =
                decayedRows(Arrays.stream(unused).map(slot -> ids[slot]).toArray());
        return found.withRows(Tensor.indices(unused), decayed);
    }

    /** Negative for an id that is not used. */
    private int[] rowsOf(int[] ids) {
        return Arrays.stream(ids).map(id -> Arrays.binarySearch(usedIds, id)).toArray();
    }

    private Tensor decayedRows(int[] ids) {
        return original.rows(Tensor.indices(ids).toHost())
                .to(DataType.FLOAT32)
                .toDevice()
                .times(unusedScale.master());
    }
}
