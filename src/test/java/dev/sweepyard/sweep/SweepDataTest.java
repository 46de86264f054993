package dev.sweepyard.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.sweepyard.Relations;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.Splits;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepDataTest {
    @Test
    void labelsAreKluesInTheCompetitionsOrderOrTrainsOrTheUsers() {
        assertThat(plan("", "per:title org:members", "per:title org:product")
                        .labels()
                        .names())
                .hasSize(30)
                .startsWith("no_relation", "org:top_members/employees", "org:members", "org:product", "per:title");
        assertThat(plan(", negative_label: Other", "b Other A", "A b").labels())
                .isEqualTo(new Labels(List.of("Other", "A", "b"), "Other"));
        assertThat(plan(", labels: [2, no_relation, 1]", "1 2", "1 no_relation").labels())
                .isEqualTo(new Labels(List.of("2", "no_relation", "1"), "no_relation"));
    }

    @Test
    void aTestFileOfOneUnknownLabelIsUnlabelledAndKeepsItsIds() {
        SweepData data = data(", test: t", "a b c", "a b", "100 100");
        Splits splits = data.plan((role, input) -> input.name()).load(Relations.TASK, SweepDataTest::rows);
        assertThat(Row.labelled(splits.test())).isFalse();
        assertThat(splits.test()).extracting(Row::id).containsExactly("id0", "id1");
        assertThat(String.join("\n", data.notices()))
                .contains("counts as unlabelled", "No label is negative", "AUPRC leaves them out: c.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ', seed: 1'              | a x | a   | id id1 has the label 'x', which is not in a b
            ', test: t'              | a b | a x | id id1 has the label 'x'
            ', labels: [a, c]'       | a c | a   | label 'b', which is not in data.labels
            ', labels: [a, b, a]'    | a b | a   | listed twice
            ', negative_label: none' | a b | a   | negative_label 'none' is not one of the labels
            """)
    void labelsThatDoNotFitAreRefused(String extra, String validation, String test, String message) {
        assertThatThrownBy(() -> data(extra, "a b", validation, test))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void foldsValidateEveryRowOnceAndPartEqualSentencesOnlyOnRequest(boolean group) {
        List<Row> train = Relations.learnable(300, 1);
        DataPlan plan = new SweepData(
                        file("validation: {folds: 4, group: " + group + "}"),
                        (role, source) -> new SweepData.Input("t", train))
                .plan((role, input) -> "");
        List<Splits> folds = plan.eachFold().stream()
                .map(fold -> fold.load(Relations.TASK, id -> train))
                .toList();
        assertThat(folds.stream().flatMap(fold -> fold.validationPositions().stream()))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 300).boxed().toList());
        for (Splits fold : folds) {
            assertThat(fold.train().size() + fold.validation().size()).isEqualTo(300);
            assertThat(Collections.disjoint(
                            Lists.transform(fold.train(), Relations.TASK::splitKey),
                            Lists.transform(fold.validation(), Relations.TASK::splitKey)))
                    .isEqualTo(group);
        }
    }

    private static DataPlan plan(String extra, String train, String validation) {
        return data(extra, train, validation, "").plan((role, input) -> "");
    }

    /** Each file is named by its rows' labels. */
    private static SweepData data(String extra, String... files) {
        return new SweepData(
                file("validation: v" + extra),
                (role, source) -> new SweepData.Input(files[role.ordinal()], rows(files[role.ordinal()])));
    }

    private static SweepFile file(String data) {
        return SweepFile.parse(SweepSource.of(TextFile.of(
                "s.yaml",
                "task: relation\ndata: {train: t, " + data + "}\nmethod: grid\nparameters: {model_name: m}")));
    }

    private static List<Row> rows(String labels) {
        List<String> names = Splitter.on(' ').splitToList(labels);
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Row("id" + i, Relations.row("<a:> {b:}", "").inputs(), null, names.get(i)))
                .toList();
    }
}
