package dev.sweepyard.recipe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Relations;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.PythonLiteral;
import dev.sweepyard.data.Row;
import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RelationReaderTest {
    private static final String HEADER = "id,sentence,subject_entity,object_entity,label\n";
    private static final Row CLEAN = Relations.row("😀 {서울:LOC}의 <O'Neil, 오닐:PER>과 서울", "per:origin");

    @ParameterizedTest
    @ValueSource(
            strings = {
                HEADER
                        + "7,\"😀 서울의 O'Neil, 오닐과 서울\",\"{'word': \"\"O'Neil, 오닐\"\", 'start_idx': 6, 'end_idx': 15, 'type': 'PER'}\",\"{'word': '서울', 'start_idx': 2, 'end_idx': 3, 'type': 'LOC'}\",per:origin",
                "[{\"guid\": \"7\", \"sentence\": \"😀 서울의 O'Neil, 오닐과 서울\", \"subject_entity\": {\"word\": \"O'Neil, 오닐\", \"start_idx\": 6, \"end_idx\": 15, \"type\": \"PER\"},\n\"object_entity\": {\"word\": \"서울\", \"start_idx\": 2, \"end_idx\": 3, \"type\": \"LOC\"}, \"label\": \"per:origin\"}]",
                "{\"id\": 7, \"sentence\": \"  😀 서울의 O'Neil, 오닐과 서울 \", \"subject_entity\": \"{'word': 'O\\\\'Neil,\\\\x20오닐', 'start_idx': 8, 'end_idx': 17, 'type': 'PER'}\", \"object_entity\": {\"word\": \" 서울\", \"start_idx\": 3, \"end_idx\": 5, \"type\": \"LOC\"}, \"label\": \"per:origin\"}\n",
                "ID\tText\tsubject\tsubject_start\tsubject_end\tsubject_type\tobject\tobject_start\tobject_end\tobject_type\tRelation\n7\t😀 서울의 O'Neil, 오닐과 서울\tO'Neil, 오닐\t6.0\t1.5E+01\tPER\t서울\t2\t3\tLOC\tper:origin"
            })
    void everyLayoutGivesTheSameRowAlsoWithDecomposedHangul(String text) {
        Row expected = new Row("7", CLEAN.inputs(), null, CLEAN.category());
        assertThat(read(text)).containsExactly(expected);
        assertThat(read("\uFEFF"
                        + Normalizer.normalize(text, Normalizer.Form.NFD).replace("\n", "\r\n")))
                .containsExactly(expected);
    }

    @Test
    void offsetsThatCountDecomposedLettersMoveWithThem() {
        String text = HEADER
                + "1,가 나,\"{'word': '가', 'start_idx': 0, 'end_idx': 1}\",\"{'word': '나', 'start_idx': 3, 'end_idx': 4, 'type': None}\",x";
        assertThat(read(Normalizer.normalize(text, Normalizer.Form.NFD)).get(0).inputs())
                .isEqualTo(Relations.row("<가:> {나:}", "x").inputs());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'word': 'ab', 'start_idx': 3, 'end_idx': 4}          | subject_entity is "ab", but 3 to 4 of the sentence is "b "
            {'word': 'a', 'start_idx': 2, 'end_idx': 3}           | end_idx is inclusive: take 1
            {'word': 'ab', 'start_idx': 9, 'end_idx': 2147483647} | Offsets count code points
            {'word': 'b c', 'start_idx': 3, 'end_idx': 5}         | overlap
            {'word': 'ab', 'start_idx': -1, 'end_idx': 3}         | whole number from 0 as its start_idx
            {'word': 'ab', 'start_idx': 2.5, 'end_idx': 3}        | whole number from 0 as its start_idx
            {'start_idx': 2, 'end_idx': 3}                        | has no word
            ab                                                    | must look like
            {'word': '\\UFFFFFFFF'}                               | must look like
            """)
    void aBadEntityIsRefusedByItsLineAndId(String cell, String message) {
        assertThatThrownBy(() -> read(
                        HEADER + "r9,😀 ab cd,\"" + cell + "\",\"{'word': 'cd', 'start_idx': 5, 'end_idx': 6}\",x"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("line 2", "id r9", message);
    }

    @Test
    void anyTextSurvivesAsAPythonOrJsonString() {
        Random random = new Random(3);
        String[][] spellings = {
            {"'", "\\'"},
            {"\"", "\""},
            {"\\", "\\\\"},
            {"\u00a0", "\\xa0"},
            {"😀", "\\U0001f600"},
            {"\u200b", "\\u200b"},
            {"\t", "\\t"},
            {"None", "None"},
            {"x41", "x41"},
            {"$1", "$1"},
            {"}, ", "}, "},
            {"한", "한"}
        };
        for (int round = 0; round < 500; round++) {
            List<String[]> drawn = random.ints(random.nextInt(8), 0, spellings.length)
                    .mapToObj(i -> spellings[i])
                    .toList();
            IntFunction<String> joined =
                    side -> drawn.stream().map(pair -> pair[side]).collect(Collectors.joining());
            JsonNode expected = Json.tree(Map.of("word", joined.apply(0)));
            assertThat(PythonLiteral.parseDict("{'word': '" + joined.apply(1) + "'}"))
                    .contains(expected);
            assertThat(PythonLiteral.parseDict(expected.toString())).contains(expected);
        }
    }

    @Test
    void conflictsAreTheContradictedLabelAndTheRarerTyping() {
        List<Row> rows = List.of(
                Relations.row("<가:ORG> {나:DAT}", "org:founded"),
                Relations.row("<가:ORG> {다:PER}", "per:title"),
                Relations.row("<다:PER> {가:PER}", "no_relation"),
                Relations.row("<라:LOC> {나:DAT}", "org:founded"));
        assertThat(RelationAudit.labelConflicts(rows)).containsExactly(1);
        assertThat(RelationAudit.typeConflicts(rows)).containsExactly(2);
    }

    private static List<Row> read(String text) {
        return Relations.TASK.read(DataFile.of("f", text));
    }
}
