package dev.sweepyard.hub;

import static dev.sweepyard.hub.Pipeline.part;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.SentencePieceModel.Piece;
import dev.sweepyard.hub.TokenizerKind.Names;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SentencePiece models as pipelines. No checkpoint uses the ids of the file itself. */
final class SentencePiecePipelines {
    private SentencePiecePipelines() {}

    /** The order of fairseq: four special tokens take the place of the file's first three, and the mask comes last. */
    static Pipeline xlmRoberta(FileSource source, Map<TokenRole, String> roles) {
        SentencePieceModel model = SentencePieceModel.read(source, Names.PIECES);
        List<Piece> pieces = new ArrayList<>();
        Stream.of(TokenRole.BOS, TokenRole.PAD, TokenRole.EOS, TokenRole.UNK)
                .forEach(role -> pieces.add(Piece.control(roles.getOrDefault(role, role.key()))));
        model.pieces().stream().skip(3).forEach(pieces::add);
        pieces.add(Piece.control(roles.getOrDefault(TokenRole.MASK, "<mask>")));
        return pipeline(model, pieces, pieces.get(3).text(), List.of());
    }

    /** The ids are the lines of {@code vocab.txt}, and the text is prepared as the checkpoint's own Python does. */
    static Pipeline koBert(FileSource source, TokenizerSettings settings, String unknown) {
        SentencePieceModel model = SentencePieceModel.read(source, Names.KOBERT_PIECES);
        Map<String, Piece> unlisted = new HashMap<>();
        model.pieces().stream().filter(piece -> !piece.isSpecial()).forEach(piece -> unlisted.put(piece.text(), piece));
        List<String> words = Pipeline.words(source);
        List<Piece> pieces = words.stream()
                .map(word -> unlisted.getOrDefault(word, Piece.control(word)))
                .toList();
        words.forEach(unlisted::remove);
        if (!unlisted.isEmpty() || !words.contains(unknown)) {
            throw new BadInputException("%s must list %s and every piece of %s."
                    .formatted(source.describe(Names.WORDS), unknown, Names.KOBERT_PIECES));
        }
        List<JsonNode> preparation = new ArrayList<>(List.of(replace("[\\s\\x1c-\\x1f]", " "), replace("``|''", "\"")));
        if (!settings.flag("keep_accents", false)) {
            preparation.addAll(List.of(part("NFKD"), replace(combiningMarks(), "")));
        }
        if (settings.flag("do_lower_case", false)) {
            preparation.add(part("Lowercase"));
        }
        // SentencePiece joins the letters of a Hangul syllable again. The library that applies its map here does not.
        if (model.normalization().contains("nfkc")) {
            preparation.add(part("NFC"));
        }
        return pipeline(model, pieces, unknown, preparation);
    }

    /** The pieces are in the order of their ids. */
    private static Pipeline pipeline(
            SentencePieceModel model, List<Piece> pieces, String unknown, List<JsonNode> preparation) {
        Map<String, Integer> ids =
                Pipeline.numbered(pieces.stream().map(Piece::text).toList());
        ObjectNode normalizer = part("Sequence");
        ArrayNode normalizers = normalizer.putArray("normalizers").addAll(preparation);
        if (!model.charsMap().isEmpty()) {
            String map = Base64.getEncoder().encodeToString(model.charsMap().toByteArray());
            normalizers.add(part("Precompiled").put("precompiled_charsmap", map));
        }
        ObjectNode spaces = part("Metaspace")
                .put("replacement", "\u2581")
                .put("prepend_scheme", "always")
                .put("split", true);
        ObjectNode preTokenizer = part("Sequence");
        ArrayNode cuts = preTokenizer.putArray("pretokenizers");
        cuts.add(part("WhitespaceSplit")).add(spaces);
        ObjectNode decoder = part("Sequence");
        decoder.putArray("decoders").add(part("ByteFallback")).add(spaces);

        ObjectNode cutter;
        if (model.bpe()) {
            cutter = Pipeline.bpe(ids, merges(pieces)).put("unk_token", unknown).put("fuse_unk", true);
            isolateUserPieces(pieces, cuts, cutter);
        } else {
            cutter = part("Unigram").put("unk_id", ids.get(unknown));
            ArrayNode scored = cutter.putArray("vocab");
            pieces.forEach(piece -> scored.addArray().add(piece.text()).add((double) piece.score()));
        }
        return new Pipeline(ids, normalizer, preTokenizer, cutter.put("byte_fallback", model.byteFallback()), decoder);
    }

    /** The file lists no merges: any two neighbours may join into a piece, and the best scored does first. */
    private static List<List<String>> merges(List<Piece> pieces) {
        List<String> ranked = pieces.stream()
                .filter(Piece::isNormal)
                .sorted(Comparator.comparingDouble(Piece::score).reversed())
                .map(Piece::text)
                .toList();
        Set<String> known = Set.copyOf(ranked);
        return ranked.stream()
                .flatMap(text -> IntStream.range(1, text.length())
                        .mapToObj(cut -> List.of(text.substring(0, cut), text.substring(cut))))
                .filter(known::containsAll)
                .toList();
    }

    /** No merge leads to a piece that the model's trainer defined, so it is cut out and looked up whole. */
    private static void isolateUserPieces(List<Piece> pieces, ArrayNode cuts, ObjectNode cutter) {
        String longestFirst = pieces.stream()
                .filter(Piece::isUserDefined)
                .map(Piece::text)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(text -> escaped(text.codePoints()))
                .collect(Collectors.joining("|"));
        if (!longestFirst.isEmpty()) {
            cuts.add(matching("Split", longestFirst).put("behavior", "Isolated").put("invert", false));
            cutter.put("ignore_merges", true);
        }
    }

    /**
     * A pattern for the characters whose combining class is not 0. Java does not tell the class, but only a character
     * of class 0 keeps a mark of the highest class and one of the lowest from being reordered around it.
     */
    private static String combiningMarks() {
        IntStream marks = IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .filter(point -> Character.getType(point) == Character.NON_SPACING_MARK
                        || Character.getType(point) == Character.COMBINING_SPACING_MARK)
                .filter(point ->
                        !Normalizer.isNormalized("\u0345" + Character.toString(point) + "\u0334", Normalizer.Form.NFD));
        return "[" + escaped(marks) + "]";
    }

    private static String escaped(IntStream points) {
        return points.mapToObj("\\x{%x}"::formatted).collect(Collectors.joining());
    }

    private static ObjectNode replace(String pattern, String content) {
        return matching("Replace", pattern).put("content", content);
    }

    private static ObjectNode matching(String type, String pattern) {
        ObjectNode part = part(type);
        part.putObject("pattern").put("Regex", pattern);
        return part;
    }
}
