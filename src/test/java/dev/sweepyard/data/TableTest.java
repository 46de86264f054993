package dev.sweepyard.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.io.ByteSource;
import de.siegmar.fastcsv.writer.CsvWriter;
import dev.sweepyard.Fixtures;
import dev.sweepyard.recipe.SimilarityDefinition;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TableTest {
    private static final List<Row> CLEAN = List.of(
            SimilarityDefinition.pair("0", "방이, 넓다", "방이 크다", 4.5),
            SimilarityDefinition.pair("1", "\"네\" 했다", "아니요", 0.0));

    static Stream<String> savedForms() {
        String csv = "sentence1,sentence2,label\n\"방이, 넓다\",방이 크다,4.5\n\"\"\"네\"\" 했다\",아니요,0\n";
        String first = "{\"sentence1\":\"방이, 넓다\",\"sentence2\":\"방이 크다\",\"labels\":{\"label\":4,\"real-label\":4.5}}";
        String second = "{\"sentence2\":\"아니요\",\"sentence1\":\"\\\"네\\\" 했다\",\"label\":\"0\"}";
        return Stream.of(
                csv,
                csv.replace("4.5", "４．５"),
                "첫 문장,둘째 문장,점수\n" + csv,
                "\uFEFF" + csv.replace("\n", "\r\n").strip(),
                "My data,,\n\n" + csv.replace("4.5\n", "4.5\n,,\n\n"),
                csv.replace("sentence1,sentence2,label", " Sentence_1,\"SENTENCE 2\",Score"),
                Normalizer.normalize(csv, Normalizer.Form.NFD),
                "sentence1;sentence2;label\n방이, 넓다;방이 크다;4,5\n\"\"\"네\"\" 했다\";아니요;0\n",
                "score\tsentence1\tsentence2\n4,5\t방이, 넓다\t방이 크다\n0\t\"네\" 했다\t아니요",
                "score\tsentence1\tsentence2\n4.5\t\"방이, 넓다\"\t방이 크다\n0\t\"\"\"네\"\" 했다\"\t아니요\n",
                "[\n" + first + ",\n" + second + "]",
                first + "\n\n" + second + "\n");
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void everyUsualFormGivesTheSameRows(String text) {
        assertThat(read(text)).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            first,sentence2,label~a,b,1                   | d.csv, line 1: there is no column 'sentence1'
            sentence1,sentence2,label,Label~a,b,1,2       | line 1: the column 'label' appears twice
            sentence1,sentence2,label~a,b,1~~a,b,c,1      | line 4: the header has 3 fields but this row has 4
            sentence1,sentence2,label~"a~a",b,1~a,b,high  | line 4: 'label' is "high"
            sentence1,sentence2,label~a,b,"1,234"         | may mark decimals or thousands
            sentence1,sentence2,label~a,b,NaN             | line 2: 'label' is "NaN"
            sentence1,sentence2,label~a,b,1~a,b,          | line 3: 'label' is empty
            sentence1,sentence2,label~a,b,~a,b,1          | line 2: 'label' is empty
            sentence1,sentence2,label~a, ,1               | line 2: 'sentence2' is empty
            label,sentence1,sentence2~1,a,"b~2,c,d        | line 2: a quote opens here and never closes
            sentence1,sentence2,label~a,b,1~"a" b,c,1     | line 3: a quoted field does not end
            title~a,b,1~sentence1,sentence2,label~c,d,2   | line 2: this looks like a row, but it is above the header on line 3
            sentence1,sentence2,label~a, "b, c", 1        | Remove the space between a separator and an opening quote
            sentence1\tsentence2~"a" b\tc~d\te~f       | line 4 has 1 fields in place of 2
            {"data":[{"sentence1":"a","sentence2":"b"}]}  | this object is no row
            {"sentence1":{"0":"a"},"sentence2":{"0":"b"}} | this object is no row
            sentence1,sentence2,label~                    | d.csv has no rows
            {"sentence1":"a","sentence2":"b"}~{"sentence1 | line 2: this is not valid JSON
            """)
    void mistakeIsNamedWithItsLine(String text, String message) {
        assertThatThrownBy(() -> read(text.replace('~', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anotherEncodingIsASettingAndWithoutItTheLineIsNamed(@TempDir Path folder) throws IOException {
        // 똠 is in Windows' code page, but not in EUC-KR or IBM's 949.
        String text = "sentence1,sentence2\r\n" + "a,b\r\n".repeat(9000) + "똠방,각하";
        Path path = Files.write(folder.resolve("d.csv"), text.getBytes("MS949"));
        assertThatThrownBy(() -> Fixtures.SIMILARITY.read(DataFile.at(path)))
                .hasMessageContainingAll("line 9002: this is not UTF-8", "cp949");
        Dialect korean = new Dialect(Dialect.encodingNamed("CP949"), Map.of());
        assertThat(Fixtures.SIMILARITY.read(DataFile.at(path, "d", korean))).isEqualTo(read(text));
        Files.writeString(path, text);
        assertThatThrownBy(() -> Fixtures.SIMILARITY.read(DataFile.at(path, "d", korean)))
                .hasMessageContaining("line 9002: this is not cp949");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sentence1,sentence2~ | a,b~
            [                    | {"sentence1":"a","sentence2":"b"},
            """)
    void rowsOfAnEndlessFileArriveOneByOne(String head, String row) {
        ByteSource rows = ByteSource.wrap(row.replace('~', '\n').getBytes(UTF_8));
        DataFile endless = new DataFile(
                ByteSource.concat(Iterables.concat(
                        List.of(ByteSource.wrap(head.replace('~', '\n').getBytes(UTF_8))), Iterables.cycle(rows))),
                "d",
                Dialect.USUAL);
        assertThatThrownBy(() -> Fixtures.SIMILARITY.read(endless, each -> {
                    if (each.id().equals("5000")) {
                        throw new CancellationException();
                    }
                }))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void rowsToPredictIgnoreTheirLabelsInAFileAndInAnObject() {
        List<Row> rows = new ArrayList<>();
        Fixtures.SIMILARITY.readInputs(DataFile.of("d", "sentence1,sentence2,label,label\na,b,?,\nc,d,,1"), rows::add);
        assertThat(rows)
                .containsExactly(
                        SimilarityDefinition.pair("0", "a", "b", null), SimilarityDefinition.pair("1", "c", "d", null));
        assertThat(Fixtures.SIMILARITY.readInput(
                        Json.tree(Map.of("Text1", "c", "text2", "d", "label", "?")), 1, Dialect.USUAL))
                .isEqualTo(rows.get(1));
        assertThatThrownBy(() -> Fixtures.SIMILARITY.readInput(Json.tree("c"), 1, Dialect.USUAL))
                .hasMessage("The request, row 2: each row must be a JSON object.");
    }

    @Test
    void anyTextSurvivesWritingAndReading() throws IOException {
        Random random = new Random(7);
        List<String> pieces = List.of("가", "a", " ", ",", ";", "\t", "\"", "\n", "😀", "#", "'");
        Supplier<String> text = () -> random.ints(random.nextInt(6), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining("", "x", "y"));
        for (int round = 0; round < 600; round++) {
            List<Row> rows = IntStream.range(0, 3)
                    .mapToObj(i -> SimilarityDefinition.pair("id" + i, text.get(), text.get(), random.nextDouble()))
                    .toList();
            StringWriter file = new StringWriter();
            try (CsvWriter csv =
                    CsvWriter.builder().fieldSeparator(",;\t".charAt(round % 3)).build(file)) {
                csv.writeRecord("id", "label", "sentence1", "sentence2");
                rows.forEach(row -> csv.writeRecord(
                        row.id(), row.label().toString(), row.input("sentence1"), row.input("sentence2")));
            }
            assertThat(read(file.toString())).as(file.toString()).isEqualTo(rows);
        }
    }

    @Test
    void holdoutKeepsEqualRowsOnOneSideAndFollowsItsSeed() {
        List<Integer> keys = new Random(3).ints(500, 0, 200).boxed().toList();
        List<Integer> held = Holdout.choose(keys, 0.2, 5);
        assertThat(held)
                .hasSizeBetween(100, 108)
                .isEqualTo(Holdout.choose(keys, 0.2, 5))
                .isNotEqualTo(Holdout.choose(keys, 0.2, 6));
        assertThat(Holdout.without(keys, held)).doesNotContainAnyElementsOf(Holdout.pick(keys, held));
    }

    private static List<Row> read(String text) {
        return Fixtures.SIMILARITY.read(DataFile.of("d.csv", text));
    }
}
