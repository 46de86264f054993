package dev.sweepyard.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the files beside a vocabulary say of casing, accents and special tokens, ranked as Transformers ranks them. */
final class TokenizerSettings {
    private static final String CONFIG = "tokenizer_config.json";
    private static final String SPECIAL = "special_tokens_map.json";
    private static final String ADDED = "added_tokens.json";
    private static final String DECODER = "added_tokens_decoder";
    private static final String CLASS = "tokenizer_class";

    static final ImmutableList<String> FILES = ImmutableList.of(CONFIG, SPECIAL, ADDED);

    private final FileSource model;
    private final JsonNode modelConfig;
    private final ObjectNode values;

    TokenizerSettings(FileSource model) {
        this.model = model;
        this.modelConfig = model.json(ModelFiles.CONFIG);
        this.values = optional(CONFIG);
        // That key replaced the other two files.
        if (!values.has(DECODER)) {
            values.setAll(optional(SPECIAL));
        }
    }

    String modelType() {
        return modelConfig.path("model_type").asText();
    }

    /** Empty if the checkpoint names none. */
    String tokenizerClass() {
        return (values.hasNonNull(CLASS) ? values : modelConfig).path(CLASS).asText("");
    }

    boolean flag(String key, boolean otherwise) {
        JsonNode value = values.path(key);
        if (values.hasNonNull(key) && !value.isBoolean()) {
            throw new BadInputException(model.describe(CONFIG) + " must have true or false for " + key + ".");
        }
        return value.asBoolean(otherwise);
    }

    Map<TokenRole, AddedToken> roles(TokenizerKind kind) {
        Map<TokenRole, AddedToken> roles = new EnumMap<>(TokenRole.class);
        for (TokenRole role : TokenRole.values()) {
            Optional<AddedToken> token = values.has(role.key())
                    ? Optional.of(values.get(role.key()))
                            .filter(value -> !value.isNull())
                            .map(value -> AddedToken.of(value, true))
                    : kind.defaultToken(role).map(content -> AddedToken.of(content, true));
            token.ifPresent(found -> roles.put(role, found));
        }
        return roles;
    }

    /** Those with a role first. */
    List<AddedToken> specialTokens(TokenizerKind kind) {
        Stream<AddedToken> listed = Stream.of("additional_special_tokens", "extra_special_tokens")
                .flatMap(key -> values.path(key).valueStream())
                .map(token -> AddedToken.of(token, true));
        return Stream.of(
                        roles(kind).values().stream(),
                        listed,
                        kind.markers().stream().map(marker -> AddedToken.of(marker, true)))
                .flatMap(tokens -> tokens)
                .toList();
    }

    /** The added tokens whose ids the checkpoint states. */
    SortedMap<Integer, AddedToken> numberedTokens(TokenizerKind kind) {
        Set<String> special =
                specialTokens(kind).stream().map(AddedToken::content).collect(Collectors.toSet());
        SortedMap<Integer, AddedToken> tokens = new TreeMap<>();
        if (values.has(DECODER)) {
            values.get(DECODER).forEachEntry((id, token) -> {
                boolean isSpecial = token.path("special").asBoolean()
                        || special.contains(token.path("content").asText());
                tokens.put(id(CONFIG, id), AddedToken.of(token, isSpecial));
            });
        } else {
            optional(ADDED)
                    .forEachEntry((content, id) ->
                            tokens.put(id(ADDED, id.asText()), AddedToken.of(content, special.contains(content))));
        }
        return tokens;
    }

    private int id(String file, String text) {
        Integer id = Ints.tryParse(text);
        if (id == null) {
            throw new BadInputException(model.describe(file) + " has '" + text + "' where a token's id belongs.");
        }
        return id;
    }

    private ObjectNode optional(String file) {
        return model.has(file) ? model.json(file) : Json.MAPPER.createObjectNode();
    }
}
