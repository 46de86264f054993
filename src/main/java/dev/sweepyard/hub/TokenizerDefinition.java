package dev.sweepyard.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
    private static final String ADDED_TOKENS = "added_tokens";

    public record Token(int id, String content) {}

    public static TokenizerDefinition of(ModelFiles model) {
        FileSource source = model.source();
        int tableSize = model.config().vocabulary();
        if (!source.has(ModelFiles.TOKENIZER)) {
            return new TokenizerConverter(source, tableSize).convert();
        }
        // The file is complete in itself. The settings beside it can be older, as KcELECTRA's are, and are not read.
        ObjectNode json = source.json(ModelFiles.TOKENIZER);
        if (json.get(ADDED_TOKENS) instanceof ArrayNode added) {
            // Transformers gives KoGPT2 an <|endoftext|> that its model has no row for, and saves it.
            added.removeIf(token -> token.path("id").asInt() >= tableSize);
        }
        return new TokenizerDefinition(json, bySpelling(specialTokens(json)));
    }

    /** With a role or without. */
    public List<Token> specialTokens() {
        return specialTokens(json);
    }

    private static List<Token> specialTokens(JsonNode json) {
        return json.path(ADDED_TOKENS)
                .valueStream()
                .filter(token -> token.path("special").asBoolean())
                .map(token -> new Token(
                        token.path("id").asInt(), token.path("content").asText()))
                .toList();
    }

    private static Map<TokenRole, Token> bySpelling(List<Token> special) {
        Map<TokenRole, Token> roles = new EnumMap<>(TokenRole.class);
        for (TokenRole role : TokenRole.values()) {
            role.spellings().stream()
                    .flatMap(spelling -> special.stream()
                            .filter(token ->
                                    token.content().toLowerCase(Locale.ROOT).matches(spelling)))
                    .findFirst()
                    .ifPresent(token -> roles.put(role, token));
        }
        return roles;
    }
}
