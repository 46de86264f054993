package dev.sweepyard.relation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.model.TextSpan;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.RelationDefinition.MarkerStyle;
import dev.sweepyard.recipe.RelationInput;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.train.RunInputs;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** With -Dspans.models=FOLDER,... -Dspans.files=FILE,... the spans of real data are checked under real tokenizers. */
class RelationEncoderTest {
    private static final Row ROW = Relations.row("{커피:POH}와 <영화:ORG> 커피", "no_relation");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NONE                      | 커피와 영화 커피
            METHOD1                   | #^POH^커피#와 @*ORG*영화@ 커피
            METHOD2                   | #^noun^커피#와 @*organization*영화@ 커피
            ENTITY_MASK               | [OBJ-POH]와 [SUBJ-ORG] 커피
            ENTITY_MARKER             | [E2]커피[/E2]와 [E1]영화[/E1] 커피
            ENTITY_MARKER_PUNCT       | ' # 커피 # 와  @ 영화 @  커피'
            TYPED_ENTITY_MARKER       | [OBJ-POH]커피[/OBJ-POH]와 [SUBJ-ORG]영화[/SUBJ-ORG] 커피
            TYPED_ENTITY_MARKER_PUNCT | ' # ^ noun ^ 커피 # 와  @ * organization * 영화 @  커피'
            KLUE                      | <obj>커피</obj>와 <subj>영화</subj> 커피
            """)
    void eachStyleMarksTheGivenOccurrence(MarkerStyle style, String marked) {
        assertThat(Markers.mark(RelationInput.of(ROW), style).stream()
                        .map(Piece::text)
                        .collect(Collectors.joining()))
                .isEqualTo(marked);
    }

    static Stream<String> models() {
        return Splitter.on(',').splitToStream(System.getProperty("spans.models", "bert,xlm-roberta"));
    }

    @ParameterizedTest
    @MethodSource("models")
    void everyMarkedSpanDecodesToItsEntity(String folder) {
        String files = System.getProperty("spans.files");
        List<Row> rows = files == null
                ? randomRows(4)
                : Splitter.on(',')
                        .splitToStream(files)
                        .flatMap(file -> Relations.TASK.read(DataFile.at(Path.of(file))).stream())
                        .toList();
        for (MarkerStyle style :
                java.util.EnumSet.complementOf(java.util.EnumSet.of(MarkerStyle.NONE, MarkerStyle.ENTITY_MASK))) {
            RunInputs run = Relations.run(
                    Fixtures.model(folder), "{'entity_prefix':false,'entity_marker':'" + style + "'}", rows, rows);
            run = run.with(run.settings().with(TrainingParameters.MAX_LENGTH, 256));
            Tokenizer tokenizer = run.tokenizers().apply(Tokenizer.UNLIMITED);
            Function<IntStream, String> letters =
                    ids -> tokenizer.decode(ids.toArray()).replaceAll("##|[\\s▁]", "");
            List<Tokens> encoded = encoderOf(run).encode(rows);
            for (int index = 0; index < rows.size(); index++) {
                for (int role : new int[] {Piece.SUBJECT, Piece.OBJECT}) {
                    Tokens tokens = encoded.get(index);
                    String word = rows.get(index).input(role == Piece.SUBJECT ? "subject" : "object");
                    assertThat(letters.apply(IntStream.range(0, tokens.length())
                                    .filter(i -> tokens.roles()[i] == role)
                                    .map(i -> tokens.ids()[i])))
                            .as("%s in %s", style, rows.get(index))
                            .isNotEmpty()
                            .isEqualTo(
                                    letters.apply(tokenizer.split(word).stream().mapToInt(TextSpan::id)));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void truncationKeepsBothEntitiesAndTheirSurroundings(MarkerStyle style) {
        List<Row> rows = randomRows(30);
        RunInputs run =
                Relations.run(Fixtures.model("bert"), "{'max_length':32,'entity_marker':'" + style + "'}", rows, rows);
        List<Tokens> whole = encoderOf(run.with(run.settings().with(TrainingParameters.MAX_LENGTH, 999)))
                .encode(rows);
        List<Tokens> cut = encoderOf(run).encode(rows);
        Function<Tokens, List<Integer>> core = tokens -> IntStream.concat(
                        IntStream.range(0, tokens.length())
                                .filter(i -> tokens.roles()[i] > 0 || i == tokens.length() - 1),
                        Arrays.stream(tokens.anchors()).flatMap(anchor -> IntStream.of(anchor - 1, anchor)))
                .mapToObj(i -> tokens.ids()[i])
                .toList();
        for (int index = 0; index < rows.size(); index++) {
            assertThat(cut.get(index).length())
                    .isEqualTo(Math.min(32, whole.get(index).length()));
            assertThat(core.apply(cut.get(index))).isEqualTo(core.apply(whole.get(index)));
        }
        assertThat(whole).anyMatch(tokens -> tokens.length() > 64);
    }

    @Test
    void entitiesLongerThanTheLimitAreShortenedAndTooLowALimitIsRefused() {
        List<Row> rows = List.of(Relations.row("<" + "커피 ".repeat(40) + "커피:PER> {영화:ORG}", "no_relation"));
        Function<Integer, Tokens> encode =
                length -> encoderOf(Relations.run(Fixtures.model("bert"), "{'max_length':" + length + "}", rows, rows))
                        .encode(rows)
                        .get(0);
        assertThat(encode.apply(24).roles()).hasSize(24).contains(1, 2);
        assertThatThrownBy(() -> encode.apply(8))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("max_length is 8");
    }

    @Test
    void entitiesAloneAreThePrefix() {
        RunInputs run = Relations.run(Fixtures.model("bert"), "{}", List.of(ROW), List.of(ROW));
        Tokens alone = encoderOf(run).encodeEntitiesAlone(List.of(ROW)).get(0);
        assertThat(run.tokenizers().apply(32).decode(alone.ids())).isEqualTo("[CLS] 영화 [SEP] 커피 [SEP]");
        assertThat(alone.anchors()).containsExactly(1, 3);
        assertThat(encoderOf(run).encode(List.of(ROW)).get(0).ids()).startsWith(alone.ids());
    }

    @Test
    void bracketsBecomeApostrophesOnRequest() {
        List<Row> rows = List.of(
                Relations.row("《<a:PER>》 〈{b:ORG}〉", "no_relation"),
                Relations.row("'<a:PER>' '{b:ORG}'", "no_relation"));
        Function<Boolean, Long> distinct = clean -> encoderOf(Relations.run(
                        Fixtures.model("roberta"),
                        "{'entity_marker':'none','clean_brackets':" + clean + "}",
                        rows,
                        rows))
                .encode(rows)
                .stream()
                .map(tokens -> Arrays.toString(tokens.ids()))
                .distinct()
                .count();
        assertThat(distinct.apply(true)).isOne();
        assertThat(distinct.apply(false)).isEqualTo(2);
    }

    /** Entities may be repeated in the sentence, and may touch their neighbours. */
    private static List<Row> randomRows(int contextWords) {
        List<String> words = List.of("커피", "영화", "기차", "버스", "😀", "주세요");
        Random random = new Random(contextWords);
        Supplier<String> word = () -> words.get(random.nextInt(words.size()));
        Supplier<String> context = () -> Stream.generate(word)
                .limit(1 + random.nextInt(contextWords))
                .collect(Collectors.joining(" ", "", random.nextBoolean() ? " " : ""));
        return IntStream.range(0, 200)
                .mapToObj(index -> {
                    List<String> entities =
                            Seeds.shuffled(List.of("<" + word.get() + ":PER> ", "{" + word.get() + ":ORG}"), random);
                    return Relations.row(
                            context.get() + entities.get(0) + context.get() + entities.get(1) + context.get(),
                            "no_relation");
                })
                .toList();
    }

    private static RelationEncoder encoderOf(RunInputs run) {
        return new RelationEncoder(
                run,
                RelationEncoder.newTokens(run.settings(), run.splits().train()),
                run.model().config().vocabulary());
    }
}
