package dev.sweepyard.hub;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What Sweepyard needs of a checkpoint's {@code config.json}.
 *
 * @param segmentTypes 0 for a model that knows no segments
 * @param endOfText the token that ends a document, for a model whose tokenizer has no separator
 * @param entities only LUKE has them
 * @param funnel only Funnel has it
 */
public record ModelConfig(
        Architecture architecture,
        int vocabulary,
        int embeddingWidth,
        int width,
        int feedForwardWidth,
        int layers,
        int heads,
        int positions,
        int firstPosition,
        int segmentTypes,
        Activation activation,
        double normEpsilon,
        double initializerRange,
        Dropouts dropouts,
        Optional<Integer> endOfText,
        Optional<Entities> entities,
        Optional<Funnel> funnel) {

    /** The feed-forward activations, by their names in Transformers. */
    public enum Activation {
        GELU,
        GELU_NEW,
        RELU
    }

    /**
     * The share of values dropped at each place.
     *
     * @param attention from the attention weights
     * @param activation from the middle of the feed-forward part
     */
    public record Dropouts(double embedding, double hidden, double attention, double activation, double head) {
        /** One share for all the states, and one for the attention weights. Each stays as it is if not given. */
        public Dropouts replacedBy(Optional<Double> ofStates, Optional<Double> ofAttention) {
            return new Dropouts(
                    ofStates.orElse(embedding),
                    ofStates.orElse(hidden),
                    ofAttention.orElse(attention),
                    activation == 0 ? 0 : ofStates.orElse(activation),
                    ofStates.orElse(head));
        }
    }

    /**
     * LUKE's table of entities.
     *
     * @param awareAttention whether attention to or from an entity has queries of its own
     */
    public record Entities(int vocabulary, int width, boolean awareAttention) {}

    /**
     * Funnel's blocks, between which the sequence is halved.
     *
     * @param repeats how often each layer of a block is applied
     * @param decoderLayers empty if the checkpoint has no decoder
     */
    public record Funnel(
            List<Integer> blockSizes,
            List<Integer> repeats,
            Optional<Integer> decoderLayers,
            int headWidth,
            Pooling pooling) {}

    /**
     * How Funnel halves a sequence.
     *
     * @param byMaximum whether a pair becomes its maximum, and not its mean
     * @param firstApart whether the first token is never pooled, and has neither position nor segment
     * @param dropsLast whether the last token is left out
     * @param queriesOnly whether a block's first layer still attends to the longer sequence
     */
    public record Pooling(boolean byMaximum, boolean firstApart, boolean dropsLast, boolean queriesOnly) {}

    /** How many weights the matrices of one layer have. */
    public long layerWeights() {
        return width * (4L * width + 2L * feedForwardWidth);
    }

    /** The longest input, in tokens. */
    public int maxLength() {
        return positions - firstPosition;
    }

    public int headWidth() {
        return funnel.map(Funnel::headWidth).orElse(width / heads);
    }

    public Set<Limitation> limitations() {
        if (architecture.causal()) {
            return Set.of(Limitation.CANNOT_FILL_MASKS);
        }
        return funnel.filter(blocks -> blocks.decoderLayers().isEmpty()).isPresent()
                ? Set.of(Limitation.NO_TOKEN_STATES)
                : Set.of();
    }

    public static ModelConfig read(Path file, String model) {
        if (!Files.isRegularFile(file)) {
            throw new BadInputException("The model " + model + " has no config.json.");
        }
        try {
            return new ConfigReader(Json.MAPPER.readTree(file.toFile()), model).read();
        } catch (IOException e) {
            throw new BadInputException("The config.json of " + model + " is not valid JSON.", e);
        }
    }
}
