package dev.sweepyard.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.TokenizerKind.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The parts of a {@code tokenizer.json} that cut plain text into a vocabulary's tokens.
 *
 * @param ids the vocabulary, without added tokens
 */
record Pipeline(
        Map<String, Integer> ids, JsonNode normalizer, JsonNode preTokenizer, JsonNode model, JsonNode decoder) {

    static Pipeline wordPiece(FileSource source, TokenizerSettings settings, String unknown) {
        Map<String, Integer> ids = numbered(words(source));
        if (!ids.containsKey(unknown)) {
            throw new BadInputException(source.describe(Names.WORDS) + " lacks the unknown token " + unknown + ".");
        }
        boolean lowerCase = settings.flag("do_lower_case", true);
        return new Pipeline(
                ids,
                part("BertNormalizer")
                        .put("clean_text", settings.flag("clean_text", true))
                        .put("handle_chinese_chars", settings.flag("tokenize_chinese_chars", true))
                        // It also splits Hangul into letters, which is why Korean vocabularies turn it off.
                        .put("strip_accents", settings.flag("strip_accents", lowerCase))
                        .put("lowercase", lowerCase),
                part("BertPreTokenizer"),
                part("WordPiece")
                        .put("unk_token", unknown)
                        .put("continuing_subword_prefix", "##")
                        .put("max_input_chars_per_word", 100)
                        .set("vocab", Json.tree(ids)),
                part("WordPiece").put("prefix", "##").put("cleanup", true));
    }

    static Pipeline bytePairs(FileSource source, TokenizerSettings settings) {
        Map<String, Integer> ids = new LinkedHashMap<>();
        source.json(Names.IDS).forEachEntry((token, id) -> {
            if (!id.isInt() || id.intValue() < 0) {
                throw new BadInputException(source.describe(Names.IDS) + " has no id for '" + token + "'.");
            }
            ids.put(token, id.intValue());
        });
        List<List<String>> merges = source.lines(Names.MERGES).stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("#version"))
                .map(line -> List.of(line.split(" ", -1)))
                .toList();
        for (List<String> merge : merges) {
            if (merge.size() != 2 || !ids.keySet().containsAll(merge) || !ids.containsKey(String.join("", merge))) {
                throw new BadInputException("%s has the line '%s', which does not join two tokens of %s into a third."
                        .formatted(source.describe(Names.MERGES), String.join(" ", merge), Names.IDS));
            }
        }
        ObjectNode bytes = part("ByteLevel")
                .put("add_prefix_space", settings.flag("add_prefix_space", false))
                .put("trim_offsets", true)
                .put("use_regex", true);
        return new Pipeline(ids, NullNode.getInstance(), bytes, bpe(ids, merges), bytes);
    }

    /** The tokens of {@code vocab.txt}, in the order of their ids. */
    static List<String> words(FileSource source) {
        return source.lines(Names.WORDS).stream()
                .map(CharMatcher.whitespace()::trimTrailingFrom)
                .toList();
    }

    /** A token that is listed twice has its later id, as in Transformers. */
    static Map<String, Integer> numbered(List<String> tokens) {
        Map<String, Integer> ids = new LinkedHashMap<>();
        for (int id = 0; id < tokens.size(); id++) {
            ids.put(tokens.get(id), id);
        }
        return ids;
    }

    static ObjectNode bpe(Map<String, Integer> ids, List<List<String>> merges) {
        return part("BPE").<ObjectNode>set("vocab", Json.tree(ids)).set("merges", Json.tree(merges));
    }

    static ObjectNode part(String type) {
        return Json.MAPPER.createObjectNode().put("type", type);
    }
}
