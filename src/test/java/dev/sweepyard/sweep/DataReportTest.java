package dev.sweepyard.sweep;

import static dev.sweepyard.recipe.SimilarityDefinition.pair;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.ImmutableMap;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DataReportTest {
    @Test
    void repeatsConflictsAndOverlapAreCountedAndNamed() {
        DataReport report = compare(
                List.of(
                        pair("a", "1", "2", 1.0),
                        pair("b", "1", "2", 1.0),
                        pair("c", "1", "2", 2.0),
                        pair("d", "3", "4", 1.0)),
                List.of(pair("e", "1", "2", null), pair("f", "4", "3", null), pair("g", "1", "4", null)));
        DataReport.Split train = report.splits().get(0);
        assertThat(train.labels()).containsExactly(entry("1", 3), entry("2", 1));
        assertThat(train.repeated()).isEqualTo(new DataReport.Finding(1, 0.25, List.of("b")));
        assertThat(train.conflicting().firstIds()).containsExactly("c");
        DataReport.Pair pair = report.pairs().get(0);
        assertThat(pair.sameInput().firstIds()).containsExactly("e");
        assertThat(pair.sameText().firstIds()).containsExactly("e", "f");
        assertThat(pair.labelShift()).isNull();
        assertThat(report.warnings())
                .hasSize(3)
                .last()
                .asString()
                .startsWith("33.3% of the rows of test are also in train (id e)");
    }

    @Test
    void numbersFallIntoRoundRangesThatHoldTheirLowerEnds() {
        double[] tenths =
                IntStream.rangeClosed(0, 50).mapToDouble(i -> i / 10.0).toArray();
        assertThat(histogram(tenths))
                .hasSize(10)
                .contains(entry("0 to 0.5", 5), entry("3 to 3.5", 5), entry("4.5 to 5", 6));
        Random random = new Random(5);
        for (int round = 0; round < 200; round++) {
            double scale = Math.pow(10, random.nextInt(-9, 9));
            double offset = random.nextInt(-3, 3) * 1000 * scale;
            Map<String, Integer> counts =
                    histogram(random.doubles(30, offset - scale, offset + scale).toArray());
            assertThat(counts).hasSizeBetween(4, 11);
            assertThat(counts.values().stream().mapToInt(count -> count).sum()).isEqualTo(30);
        }
    }

    @Test
    void aShiftIsAWarningOnlyIfChanceDoesNotExplainIt() {
        // Shares of (50, 30, 20) against (20, 30, 50). Chi-squared is 180/7 with two degrees of freedom, whose tail is
        // exp(-x/2).
        DataReport report = compare(labelled("a", 50, 30, 20), labelled("b", 20, 30, 50));
        DataReport.Shift shift = report.pairs().get(0).labelShift();
        assertThat(shift.distance()).isCloseTo(0.3, within(1e-12));
        assertThat(shift.chance()).isCloseTo(Math.exp(-90.0 / 7), within(1e-12));
        assertThat(report.warnings()).singleElement().asString().contains("'0' is 20.0% of its rows, against 50.0%");
        assertThat(compare(labelled("a", 5, 3, 2), labelled("b", 2, 3, 5)).warnings())
                .isEmpty();
        assertThat(compare(labelled("a", 5300, 4700), labelled("b", 4700, 5300)).warnings())
                .isEmpty();
    }

    @Test
    void entityTypesAreCountedAndOneThatTrainingLacksIsAWarning() {
        DataReport report = DataReport.of(
                Relations.TASK,
                ImmutableMap.of(
                        "train", List.of(Relations.row("<가:PER> {나:}", "b"), Relations.row("<다:PER> {라:DAT}", "b")),
                        "test", List.of(Relations.row("<마:LOC> {바:DAT}", "a"))));
        assertThat(report.splits().get(0).entityTypes())
                .containsExactly(entry("subject", Map.of("PER", 2)), entry("object", Map.of("DAT", 1)));
        assertThat(report.splits().get(1).labels()).containsExactly(entry("b", 0), entry("a", 1));
        assertThat(report.warnings())
                .singleElement()
                .asString()
                .contains("the subject has a type that none has in train: LOC");
    }

    private static DataReport compare(List<Row> train, List<Row> test) {
        return DataReport.of(Fixtures.SIMILARITY, ImmutableMap.of("train", train, "test", test));
    }

    private static Map<String, Integer> histogram(double... labels) {
        List<Row> rows = Arrays.stream(labels)
                .mapToObj(label -> pair("", "a", "b", label))
                .toList();
        return LabelBins.over(rows).count(rows);
    }

    /** So many different rows of each label from 0. */
    private static List<Row> labelled(String text, int... counts) {
        return IntStream.range(0, counts.length)
                .boxed()
                .flatMap(label ->
                        IntStream.range(0, counts[label]).mapToObj(i -> pair("", text + label, "" + i, (double) label)))
                .toList();
    }
}
