package dev.sweepyard.hub;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.TokenizerDefinition.Token;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** Builds the {@code tokenizer.json} that a checkpoint lacks, from its vocabulary and the settings beside it. */
final class TokenizerConverter {
    private final FileSource source;
    private final int tableSize;
    private final TokenizerSettings settings;
    private final TokenizerKind kind;
    private final Map<TokenRole, String> names;
    private final Pipeline pipeline;
    private final ArrayNode addedTokens = Json.MAPPER.createArrayNode();
    private final Map<String, Integer> addedIds = new HashMap<>();
    private final Map<TokenRole, Token> roles = new EnumMap<>(TokenRole.class);
    private int nextId;

    /** The table's size is the number of rows that the model has for tokens. */
    TokenizerConverter(FileSource source, int tableSize) {
        this.source = source;
        this.tableSize = tableSize;
        this.settings = new TokenizerSettings(source);
        this.kind = TokenizerKind.of(source, settings);
        this.names = Maps.transformValues(settings.roles(kind), AddedToken::content);
        String unknown = names.getOrDefault(TokenRole.UNK, "[UNK]");
        this.pipeline = switch (kind) {
            case BERT, FUNNEL -> Pipeline.wordPiece(source, settings, unknown);
            case GPT2, LUKE, ROBERTA -> Pipeline.bytePairs(source, settings);
            case MLUKE, XLM_ROBERTA -> SentencePiecePipelines.xlmRoberta(source, names);
            case KOBERT -> SentencePiecePipelines.koBert(source, settings, unknown);
        };
        this.nextId = pipeline.ids().size();
    }

    TokenizerDefinition convert() {
        settings.numberedTokens(kind).forEach((stated, token) -> {
            // The library numbers added tokens itself, so it cannot be told of a gap.
            if (stated < tableSize && add(token) != stated) {
                throw new BadInputException(
                        "The tokenizer of %s gives its added token %s the id %d, which does not follow from its vocabulary."
                                .formatted(source.name(), token.content(), stated));
            }
        });
        settings.specialTokens(kind).forEach(this::add);
        names.forEach((role, content) -> {
            if (addedIds.containsKey(content)) {
                roles.put(role, new Token(addedIds.get(content), content));
            }
        });
        ObjectNode json = Json.MAPPER.createObjectNode().put("version", "1.0");
        json.putNull("truncation").putNull("padding");
        json.set("added_tokens", addedTokens);
        json.set("normalizer", pipeline.normalizer());
        json.set("pre_tokenizer", pipeline.preTokenizer());
        json.set("post_processor", framing());
        json.set("decoder", pipeline.decoder());
        json.set("model", pipeline.model());
        return new TokenizerDefinition(json, roles);
    }

    /** Its id. A token that the model would have no row for is left out, and so stays ordinary text. */
    private int add(AddedToken token) {
        int id = addedIds.getOrDefault(token.content(), pipeline.ids().getOrDefault(token.content(), nextId));
        if (id < tableSize && !token.content().isEmpty() && addedIds.putIfAbsent(token.content(), id) == null) {
            addedTokens.addObject().put("id", id).setAll((ObjectNode) Json.tree(token));
            nextId += pipeline.ids().containsKey(token.content()) ? 0 : 1;
        }
        return id;
    }

    private ObjectNode framing() {
        return switch (kind) {
            case BERT, KOBERT -> template("CLS:0 A:0 SEP:0", "B:1 SEP:1");
            case FUNNEL -> template("CLS:2 A:0 SEP:0", "B:1 SEP:1");
            case LUKE, ROBERTA, MLUKE, XLM_ROBERTA -> template("CLS:0 A:0 SEP:0", "SEP:0 B:0 SEP:0");
            case GPT2 -> {
                String frame = (settings.flag("add_bos_token", false) ? "BOS:%2$d " : "")
                        + "%1$s:%2$d"
                        + (settings.flag("add_eos_token", false) ? " EOS:%2$d" : "");
                yield template(frame.formatted("A", 0), frame.formatted("B", 1));
            }
        };
    }

    /** Each word is a role or one of the texts A and B, with its segment. A pair is the two templates in a row. */
    private ObjectNode template(String first, String second) {
        ObjectNode processor = Pipeline.part("TemplateProcessing");
        ObjectNode special = processor.putObject("special_tokens");
        fill(processor.putArray("single"), first, special);
        fill(processor.putArray("pair"), first + " " + second, special);
        return processor;
    }

    private void fill(ArrayNode items, String template, ObjectNode special) {
        for (String word : Splitter.on(' ').split(template)) {
            String name = word.substring(0, word.indexOf(':'));
            int segment = Integer.parseInt(word.substring(name.length() + 1));
            if (name.length() == 1) {
                items.addObject().putObject("Sequence").put("id", name).put("type_id", segment);
                continue;
            }
            Token token = required(TokenRole.valueOf(name));
            items.addObject()
                    .putObject("SpecialToken")
                    .put("id", token.content())
                    .put("type_id", segment);
            ObjectNode entry = special.putObject(token.content()).put("id", token.content());
            entry.putArray("ids").add(token.id());
            entry.putArray("tokens").add(token.content());
        }
    }

    private Token required(TokenRole role) {
        Token token = roles.get(role);
        if (token == null) {
            throw new BadInputException(
                    "The vocabulary of %s lacks its %s %s. Name the right one in its tokenizer_config.json."
                            .formatted(source.name(), role.key(), names.getOrDefault(role, "")));
        }
        return token;
    }
}
