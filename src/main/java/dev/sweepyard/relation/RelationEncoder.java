package dev.sweepyard.relation;

import com.google.common.base.CharMatcher;
import dev.sweepyard.data.Row;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Turns rows into {@code [CLS] subject [SEP] object [SEP] marked sentence [SEP]}, with each token's role. */
final class RelationEncoder {
    static final int ROLES = 3;
    private static final CharMatcher BRACKETS = CharMatcher.anyOf("〈〉《》");

    private final RunInputs run;
    private final Settings settings;
    private final MarkerStyle style;
    private final Map<String, Integer> addedIndices = new HashMap<>();

    RelationEncoder(RunInputs run) {
        this.run = run;
        this.settings = run.settings();
        this.style = settings.get(RelationDefinition.MARKER);
        run.splits().train().stream()
                .flatMap(row -> pieces(row).stream())
                .filter(Piece::added)
                .map(Piece::text)
                .distinct()
                .sorted()
                .forEach(token -> addedIndices.put(token, addedIndices.size()));
    }

    /** One more than training has, for the markers of entity types that it lacks. */
    int addedTokens() {
        return addedIndices.isEmpty() ? 0 : addedIndices.size() + 1;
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
        int vocabulary = run.model().config().vocabulary();
        PieceTokenizer cutter = new PieceTokenizer(
                tokenizer,
                token -> vocabulary + addedIndices.getOrDefault(token, addedIndices.size()),
                style != MarkerStyle.NONE);
        return rows.parallelStream()
                .map(this::pieces)
                .map(pieces -> {
                    List<MarkedToken> tokens = new ArrayList<>(special(frame.opening()));
                    if (withEntities) {
                        tokens.addAll(cutter.tokenize(word(pieces, Piece.SUBJECT)));
                        tokens.addAll(special(frame.closing()));
                        tokens.addAll(cutter.tokenize(word(pieces, Piece.OBJECT)));
                        tokens.addAll(special(withSentence ? frame.between() : List.of()));
                    }
                    int sentenceStart = withSentence ? tokens.size() : 0;
                    tokens.addAll(cutter.tokenize(withSentence ? pieces : List.of()));
                    tokens.addAll(special(frame.closing()));
                    return assemble(tokens, sentenceStart, withEntities && withSentence ? frame.secondSegment() : 0);
                })
                .toList();
    }

    private Tokens assemble(List<MarkedToken> tokens, int sentenceStart, int sentenceSegment) {
        int[] kept = Truncation.keep(tokens, sentenceStart, settings.get(TrainingParameters.MAX_LENGTH));
        Function<ToIntFunction<MarkedToken>, int[]> each = value -> Arrays.stream(kept)
                .map(position -> value.applyAsInt(tokens.get(position)))
                .toArray();
        // An entity that the tokenizer turns into nothing is represented by the first token.
        int[] anchors = IntStream.of(Piece.SUBJECT, Piece.OBJECT)
                .map(role -> IntStream.range(0, kept.length)
                        .filter(index -> kept[index] >= sentenceStart
                                && tokens.get(kept[index]).role() == role)
                        .findFirst()
                        .orElse(0))
                .toArray();
        return new Tokens(
                each.apply(MarkedToken::id),
                Arrays.stream(kept)
                        .map(position -> position < sentenceStart ? 0 : sentenceSegment)
                        .toArray(),
                each.apply(token -> token.part() == Part.WORD ? token.role() : 0),
                anchors);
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
