package dev.sweepyard.serving;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.hub.TokenRole;
import dev.sweepyard.hub.TokenizerDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes a model's tokenizer as {@code tokenizer.json}, with the settings that make Transformers take it as it is. */
final class TokenizerWriter {
    private final TokenizerDefinition definition;
    private final ObjectNode settings = Json.MAPPER.createObjectNode();

    TokenizerWriter(ModelFiles model) {
        definition = TokenizerDefinition.of(model);
        definition.json().putNull("truncation").putNull("padding");
        ModelConfig config = model.config();
        settings.put("tokenizer_class", "PreTrainedTokenizerFast");
        definition.roles().forEach((role, token) -> settings.put(role.key(), token.content()));
        padding().ifPresent(token -> settings.put(TokenRole.PAD.key(), token.content()));
        ArrayNode inputs =
                settings.putArray("model_input_names").add("input_ids").add("attention_mask");
        if (config.segmentTypes() > 1) {
            inputs.add("token_type_ids");
        }
        cutAt(config.maxLength());
    }

    Optional<TokenizerDefinition.Token> padding() {
        return Stream.of(TokenRole.PAD, TokenRole.EOS)
                .map(definition.roles()::get)
                .filter(Objects::nonNull)
                .findFirst();
    }

    void cutAt(int maxLength) {
        settings.put("model_max_length", maxLength);
    }

    /** The library numbers added tokens without gaps, so ids that the model has and its tokenizer lacks get fillers. */
    void add(List<String> tokens, int firstId) {
        if (tokens.isEmpty()) {
            return;
        }
        ArrayNode added = definition.json().withArrayProperty("added_tokens");
        int known = added.valueStream()
                .mapToInt(token -> token.path("id").asInt() + 1)
                .reduce(definition.json().at("/model/vocab").size(), Math::max);
        for (int id = known; id < firstId + tokens.size(); id++) {
            ObjectNode token = added.addObject()
                    .put("id", id)
                    .put("content", id < firstId ? "[FILLER-" + id + "]" : tokens.get(id - firstId))
                    .put("special", true);
            Stream.of("single_word", "lstrip", "rstrip", "normalized").forEach(flag -> token.put(flag, false));
        }
    }

    void normaliseFirst(List<JsonNode> steps) {
        if (!steps.isEmpty()) {
            JsonNode own = definition.json().path("normalizer");
            ArrayNode sequence = definition
                    .json()
                    .putObject("normalizer")
                    .put("type", "Sequence")
                    .putArray("normalizers")
                    .addAll(steps);
            if (own.isObject()) {
                sequence.add(own);
            }
        }
    }

    void write(Path folder) throws IOException {
        Files.writeString(
                folder.resolve(ModelFiles.TOKENIZER), definition.json().toString());
        Files.writeString(folder.resolve("tokenizer_config.json"), settings.toPrettyString() + "\n");
    }
}
