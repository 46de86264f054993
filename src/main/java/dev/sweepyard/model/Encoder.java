package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** BERT, RoBERTa, XLM-RoBERTa and ELECTRA. */
public final class Encoder {
    private final ModelConfig config;
    private final DataType productType;
    private final Embeddings embeddings;
    private final List<EncoderLayer> layers;

    public Encoder(WeightSet weights, ModelConfig config, WordTable words, ModelConfig.Dropouts dropouts) {
        this.config = config;
        this.productType = weights.productType();
        this.embeddings = new Embeddings(weights, config, words, dropouts.hidden());
        this.layers = IntStream.range(0, config.layers())
                .mapToObj(index -> new EncoderLayer(weights, config, dropouts, index))
                .toList();
    }

    /** Matches the names of the weights in the first layers and, if asked, in the embeddings. */
    public static Predicate<String> lowerPart(boolean withEmbeddings, int layers) {
        return name -> (withEmbeddings && name.startsWith(Embeddings.PREFIX))
                || IntStream.range(0, layers).anyMatch(index -> name.startsWith(EncoderLayer.prefix(index)));
    }

    /** The final states at some positions of each input, [positions, width]. The last layer computes no others. */
    public Tensor encode(List<Tokens> inputs, List<int[]> positions, Pass pass) {
        PackedBatch batch = new PackedBatch(inputs);
        Attention attention = Attention.of(batch, config, productType);
        Tensor picked = Tensor.indices(batch.slots(positions));
        return Scope.keep(() -> {
            Tensor states = Scope.keep(() -> embeddings.apply(batch, pass));
            for (int index = 0; index < layers.size(); index++) {
                EncoderLayer layer = layers.get(index);
                Tensor input = states;
                UnaryOperator<Tensor> wanted = index == layers.size() - 1 ? all -> all.rows(picked) : all -> all;
                states = Scope.keep(() -> layer.apply(input, attention, wanted, pass));
            }
            return states;
        });
    }
}
