package dev.sweepyard.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sweepyard.Relations;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.sweep.DataFiles.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            train: t, encoding: cp949, columns: {sentence1: 앞 문장, label: 점수}            | MS949    | 앞문장,sentence2,점수,label~가,나,1,9
            encoding: cp949, columns: {label: y}, train: {path: t, encoding: utf-8-sig}     | UTF-8    | sentence1,sentence2,Y~가,나,1
            columns: {label: y, text1: a}, train: {path: t, columns: {score: z}}            | UTF-8    | title~a;sentence2;y;z~가;나;9;1
            train: t, encoding: UTF-16                                                      | x-UTF-16LE-BOM | sentence1,sentence2,label~가,나,1
            train: t, columns: {sentence1: sentence2, sentence2: score}                     | UTF-8    | score,sentence2,target~나,가,1
            train: t, columns: {sentence1: pair.a, sentence2: pair.b}                       | UTF-8    | {"pair": {"a": "가", "b": "나"}, "label": 1}
            """)
    void settingsGiveTheRowsOfTheCleanFile(String data, String encoding, String text) throws IOException {
        assertThat(read("similarity", data, Role.TRAIN, encoding, text))
                .containsExactly(SimilarityDefinition.pair("0", "가", "나", 1.0));
    }

    @Test
    void entitiesAreMappedWholeOrPartByPart() throws IOException {
        String columns = "train: t, columns: {subject: head, object_word: w, object_start: s, object_end: e}";
        String text =
                "{\"text\": \"가 나\", \"head\": {\"word\": \"가\", \"start_idx\": 0, \"end_idx\": 0}, \"w\": \"나\", \"s\": 2, \"e\": 2}";
        assertThat(read("relation", columns, Role.TEST, "UTF-8", text))
                .extracting(Row::inputs)
                .containsExactly(Relations.row("<가:> {나:}", "").inputs());
    }

    @Test
    void aTestFileMayLackTheMappedLabel() throws IOException {
        assertThat(read("similarity", "train: t, columns: {label: y}", Role.TEST, "UTF-8", "text1,text2,label~a,b,1"))
                .containsExactly(SimilarityDefinition.pair("0", "a", "b", null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            train: t, encoding: korean          | s.yaml, line 2: data.encoding: the encoding 'korean' is not known
            train: t, columns: {lable: y}       | data.columns.lable: the task has no column 'lable'. Did you mean 'label'?
            train: t, columns: {label: y}       | no labels under the heading 'y'
            train: t, columns: {id: number}     | line 1: there is no column 'number'
            train: t, columns: {text1: a, text2: A} | 'sentence1' and 'sentence2' have the same heading
            train: {encoding: cp949}            | 'path' is missing
            train: t, synonyms: {path: s, columns: {a: b}} | has no columns
            """)
    void aSettingThatDoesNotFitIsRefused(String data, String message) {
        assertThatThrownBy(() -> read("similarity", data, Role.TRAIN, "UTF-8", "id,text1,text2,label~7,a,b,1"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private List<Row> read(String task, String data, Role role, String encoding, String text) throws IOException {
        SweepFile file = SweepFile.parse(SweepSource.of(TextFile.of(
                "s.yaml", "task: " + task + "\ndata: {" + data + "}\nmethod: grid\nparameters: {model_name: m}")));
        Path path = Files.write(folder.resolve("d"), text.replace('~', '\n').getBytes(encoding));
        return file.data().read(file.task(), role, path, "d");
    }
}
