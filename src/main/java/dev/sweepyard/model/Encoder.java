package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A pretrained model without its heads. */
public interface Encoder {
    /**
     * What will be asked of an encoder, which loads no weights for anything else.
     *
     * @param everyToken whether states other than the input's summary will be read
     * @param entities present if the inputs have {@link Tokens#entities}
     */
    record Use(boolean everyToken, Optional<EntityVocabulary> entities) {}

    static Encoder load(
            WeightSet weights, ModelConfig config, WordTable words, ModelConfig.Dropouts dropouts, Use use) {
        Embeddings embeddings = new Embeddings(weights, config, words, dropouts.embedding());
        if (config.funnel().isPresent()) {
            return new FunnelEncoder(weights, config, embeddings, dropouts, use.everyToken());
        }
        Optional<EntityEmbeddings> entities =
                use.entities().map(masks -> new EntityEmbeddings(weights, config, masks, dropouts.embedding()));
        return new StackEncoder(weights, config, embeddings, entities, dropouts);
    }

    /** Matches the names of the weights in the first layers and, if asked, in the embeddings. */
    static Predicate<String> lowerPart(ModelConfig config, boolean withEmbeddings, int layers) {
        List<String> prefixes = new ArrayList<>();
        if (withEmbeddings) {
            prefixes.addAll(Embeddings.PREFIXES);
        }
        IntStream.range(0, layers).forEach(index -> prefixes.add(LayerNames.prefix(config, index)));
        if (layers == config.layers()) {
            prefixes.add(StackEncoder.FINAL_NORM);
        }
        return name -> prefixes.stream().anyMatch(name::startsWith);
    }

    /** The final states at some positions of each input, [positions, width]. The last layer computes no others. */
    Tensor encode(List<Tokens> inputs, List<int[]> positions, Pass pass);
}
