package dev.sweepyard.hub;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A model's tokenizer in the format of {@code tokenizer.json}, whichever files it came in.
 *
 * @param json read anew for each caller, who may change it
 * @param roles the special tokens that it has; GPT-2, for one, has no padding, separator or mask
 */
public record TokenizerDefinition(ObjectNode json, Map<TokenRole, Token> roles) {
    public record Token(int id, String content) {}

    public static TokenizerDefinition of(ModelFiles model) {
        ObjectNode json;
        try {
            json = Json.MAPPER
                    .reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .readValue(Files.readString(model.tokenizer()), ObjectNode.class);
        } catch (IOException e) {
            throw new BadInputException("The tokenizer.json of " + model.name() + " is not valid JSON.", e);
        }
        List<Token> special = json.path("added_tokens")
                .valueStream()
                .filter(token -> token.path("special").asBoolean())
                .map(TokenizerDefinition::token)
                .toList();
        Map<TokenRole, Token> roles = new EnumMap<>(TokenRole.class);
        for (TokenRole role : TokenRole.values()) {
            role.spellings().stream()
                    .flatMap(spelling -> special.stream()
                            .filter(token ->
                                    token.content().toLowerCase(Locale.ROOT).matches(spelling)))
                    .findFirst()
                    .ifPresent(token -> roles.put(role, token));
        }
        return new TokenizerDefinition(json, roles);
    }

    private static Token token(JsonNode added) {
        return new Token(added.path("id").asInt(), added.path("content").asText());
    }
}
