package dev.sweepyard.relation;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.sweepyard.data.Row;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.model.EntityVocabulary;
import dev.sweepyard.model.Frame;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.RelationDefinition;
import dev.sweepyard.recipe.RelationDefinition.MarkerStyle;
import dev.sweepyard.recipe.RelationInput;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.relation.Piece.Part;
import dev.sweepyard.train.RunInputs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns rows into {@code [CLS] subject [SEP] object [SEP] marked sentence [SEP]}, with each token's role. */
final class RelationEncoder {
    static final int ROLES = 3;
    private static final CharMatcher BRACKETS = CharMatcher.anyOf("〈〉《》");

    private final RunInputs run;
    private final Settings settings;
    private final ModelConfig config;
    private final MarkerStyle style;
    private final List<String> addedTokens;
    private final int firstAddedId;

    RelationEncoder(RunInputs run, List<String> addedTokens, int firstAddedId) {
        this.run = run;
        this.settings = run.settings();
        this.config = run.model().config();
        this.style = settings.get(RelationDefinition.MARKER);
        this.addedTokens = addedTokens;
        this.firstAddedId = firstAddedId;
    }

    /** The markers of the training rows, and last one that stands for those of entity types that they lack. */
    static List<String> newTokens(Settings settings, List<Row> train) {
        MarkerStyle style = settings.get(RelationDefinition.MARKER);
        List<String> markers = train.stream()
                .flatMap(row -> Markers.mark(RelationInput.of(row), style).stream())
                .filter(Piece::added)
                .map(Piece::text)
                .distinct()
                .sorted()
                .toList();
        return markers.isEmpty()
                ? markers
                : Stream.concat(markers.stream(), Stream.of("[OTHER-TYPE]")).toList();
    }

    /** The one or two texts that a tokenizer with the added tokens turns into this row's input. */
    List<String> asTexts(Row row) {
        List<Piece> pieces = pieces(row);
        Function<List<Piece>, String> joined =
                some -> some.stream().map(Piece::text).collect(Collectors.joining());
        if (!settings.get(RelationDefinition.PREFIX)) {
            return List.of(joined.apply(pieces));
        }
        Tokenizer tokenizer = run.tokenizers().apply(Tokenizer.UNLIMITED);
        String separator = tokenizer.decode(Ints.toArray(separator(tokenizer.frame())));
        return List.of(
                joined.apply(word(pieces, Piece.SUBJECT))
                        + separator
                        + joined.apply(word(pieces, Piece.OBJECT))
                        + (tokenizer.frame().between().isEmpty() ? separator : ""),
                joined.apply(pieces));
    }

    /** Present if the model takes the two entities as inputs of their own, as LUKE does. */
    Optional<EntityVocabulary> entities() {
        return config.entities().map(table -> EntityVocabulary.of(run.model()));
    }

    List<Tokens> encode(List<Row> rows) {
        return encode(rows, settings.get(RelationDefinition.PREFIX), true);
    }

    /** {@code [CLS] subject [SEP] object [SEP]} */
    List<Tokens> encodeEntitiesAlone(List<Row> rows) {
        return encode(rows, true, false);
    }

    private List<Tokens> encode(List<Row> rows, boolean withEntities, boolean withSentence) {
        Tokenizer tokenizer = run.tokenizers().apply(Tokenizer.UNLIMITED);
        Frame frame = tokenizer.frame();
        List<Integer> separator = separator(frame);
        List<Integer> between = frame.between().isEmpty() ? separator : frame.between();
        Map<String, Integer> lukeIds = hasEntities() ? LukeMarkers.ids(tokenizer, config.vocabulary()) : Map.of();
        PieceTokenizer cutter = new PieceTokenizer(
                tokenizer,
                token -> lukeIds.getOrDefault(
                        token,
                        firstAddedId
                                + (addedTokens.contains(token) ? addedTokens.indexOf(token) : addedTokens.size() - 1)),
                style != MarkerStyle.NONE);
        return rows.parallelStream()
                .map(this::pieces)
                .map(pieces -> {
                    List<MarkedToken> tokens = new ArrayList<>(special(frame.opening()));
                    if (withEntities) {
                        tokens.addAll(cutter.tokenize(word(pieces, Piece.SUBJECT)));
                        tokens.addAll(special(separator));
                        tokens.addAll(cutter.tokenize(word(pieces, Piece.OBJECT)));
                        tokens.addAll(special(withSentence ? between : List.of()));
                    }
                    int sentenceStart = withSentence ? tokens.size() : 0;
                    if (withSentence) {
                        tokens.addAll(cutter.tokenize(hasEntities() ? LukeMarkers.mark(pieces) : pieces));
                    }
                    tokens.addAll(special(frame.closing()));
                    return assemble(tokens, sentenceStart, withEntities && withSentence ? frame.secondSegment() : 0);
                })
                .toList();
    }

    private boolean hasEntities() {
        return config.entities().isPresent();
    }

    /** GPT-2's tokenizer has none, and would let the subject, the object and the sentence run together. */
    private List<Integer> separator(Frame frame) {
        return frame.closing().isEmpty() ? config.endOfText().stream().toList() : frame.closing();
    }

    private Tokens assemble(List<MarkedToken> tokens, int sentenceStart, int sentenceSegment) {
        int[] kept = Truncation.keep(tokens, sentenceStart, settings.get(TrainingParameters.MAX_LENGTH));
        Function<ToIntFunction<MarkedToken>, int[]> each = value -> Arrays.stream(kept)
                .map(position -> value.applyAsInt(tokens.get(position)))
                .toArray();
        List<Tokens.Range> mentions = IntStream.of(Piece.SUBJECT, Piece.OBJECT)
                .mapToObj(role -> mention(IntStream.range(0, kept.length)
                        .filter(index -> kept[index] >= sentenceStart
                                && tokens.get(kept[index]).role() == role)
                        .toArray()))
                .toList();
        // Read from left to right, an entity is known only at its end.
        int[] anchors = mentions.stream()
                .mapToInt(mention -> config.architecture().causal() ? mention.end() - 1 : mention.start())
                .toArray();
        return new Tokens(
                each.apply(MarkedToken::id),
                Arrays.stream(kept)
                        .map(position -> position < sentenceStart ? 0 : sentenceSegment)
                        .toArray(),
                each.apply(token -> token.part() == Part.WORD ? token.role() : 0),
                anchors,
                hasEntities() ? mentions : List.of());
    }

    /** An entity that the tokenizer turns into nothing is represented by the first token. */
    private static Tokens.Range mention(int[] positions) {
        return positions.length == 0
                ? new Tokens.Range(0, 1)
                : new Tokens.Range(positions[0], positions[positions.length - 1] + 1);
    }

    private List<Piece> pieces(Row row) {
        RelationInput input = RelationInput.of(row);
        String sentence = settings.get(RelationDefinition.CLEAN_BRACKETS)
                ? BRACKETS.replaceFrom(input.sentence(), '\'')
                : input.sentence();
        return Markers.mark(new RelationInput(sentence, input.subject(), input.object()), style);
    }

    private static List<Piece> word(List<Piece> pieces, int role) {
        return pieces.stream()
                .filter(piece -> piece.part() == Part.WORD && piece.role() == role)
                .toList();
    }

    private static List<MarkedToken> special(List<Integer> ids) {
        return ids.stream().map(MarkedToken::special).toList();
    }
}
