package dev.sweepyard.hub;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.ToIntFunction;

/** What Sweepyard needs of a checkpoint's {@code config.json}. */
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
        Dropouts dropouts) {

    /** The feed-forward activations, by their names in Transformers. */
    public enum Activation {
        GELU,
        GELU_NEW,
        RELU
    }

    /** The share of values dropped from hidden states, attention weights and the head's input. */
    public record Dropouts(double hidden, double attention, double head) {}

    /** The longest input, in tokens. */
    public int maxLength() {
        return positions - firstPosition;
    }

    public static ModelConfig read(Path file, String model) {
        JsonNode json;
        try {
            json = Json.MAPPER.readTree(file.toFile());
        } catch (IOException e) {
            throw new BadInputException("The config.json of " + model + " is not valid JSON.", e);
        }
        String type = json.path("model_type").asText();
        Architecture architecture = Architecture.of(type)
                .orElseThrow(() -> new BadInputException("%s has model_type '%s'. Supported: %s."
                        .formatted(model, type, String.join(", ", Architecture.supportedTypes()))));
        if (!json.path("position_embedding_type").asText("absolute").equals("absolute")
                || json.path("is_decoder").asBoolean()) {
            throw new BadInputException(model + " is a decoder or has relative positions, which are not supported.");
        }
        String activation = json.path("hidden_act").asText("gelu");
        ToIntFunction<String> size = key -> {
            if (json.path(key).asInt() < 1) {
                throw new BadInputException("The config.json of " + model + " needs a positive '" + key + "'.");
            }
            return json.path(key).asInt();
        };
        double hiddenDropout = json.path("hidden_dropout_prob").asDouble(0.1);
        return new ModelConfig(
                architecture,
                size.applyAsInt("vocab_size"),
                size.applyAsInt(architecture == Architecture.ELECTRA ? "embedding_size" : "hidden_size"),
                size.applyAsInt("hidden_size"),
                size.applyAsInt("intermediate_size"),
                size.applyAsInt("num_hidden_layers"),
                size.applyAsInt("num_attention_heads"),
                size.applyAsInt("max_position_embeddings"),
                architecture == Architecture.ROBERTA ? json.path("pad_token_id").asInt(1) + 1 : 0,
                json.path("type_vocab_size").asInt(2),
                Arrays.stream(Activation.values())
                        .filter(known -> known.name().equalsIgnoreCase(activation))
                        .findFirst()
                        .orElseThrow(() -> new BadInputException(
                                model + " has hidden_act '" + activation + "'. Supported: gelu, gelu_new, relu.")),
                json.path("layer_norm_eps").asDouble(1e-12),
                json.path("initializer_range").asDouble(0.02),
                new Dropouts(
                        hiddenDropout,
                        json.path("attention_probs_dropout_prob").asDouble(0.1),
                        json.path("classifier_dropout").asDouble(hiddenDropout)));
    }
}
