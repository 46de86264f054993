package dev.sweepyard.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.text.Normalizer;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TextTableTest {
    private static final int PIPE = Integer.MAX_VALUE;

    @Test
    void hangulTakesTwoCellsWhetherComposedOrNot() {
        String decomposed = Normalizer.normalize("한글", Normalizer.Form.NFD);
        List<List<String>> rows = Stream.of("names", "한글", decomposed, "〈ㅋ", "e\u0301", "😀")
                .map(text -> List.of(text, "|"))
                .toList();
        assertThat(new TextTable(rows).render(PIPE).lines())
                .containsExactly("names  |", "한글   |", decomposed + "   |", "〈ㅋ   |", "e\u0301      |", "😀     |");
    }

    @Test
    void controlCodesAndLineBreaksBecomeSpaces() {
        assertThat(new TextTable(List.of(List.of("a\033[2Jb\u009bc\r\nd\u202ee", "|"))).render(PIPE))
                .isEqualTo("a [2Jb c  d e  |");
    }

    @Test
    void longCellsWrapAtSpacesWithinTheirColumn() {
        List<List<String>> rows =
                List.of(List.of("id", "sentence", "label"), List.of("7", "숙소는 역에서 가깝고 방은 아주 깨끗했습니다", "4.5"));
        assertThat(new TextTable(rows).render(40)).isEqualTo("""
                id  sentence                       label
                7   숙소는 역에서 가깝고 방은      4.5
                    아주 깨끗했습니다""");
    }

    @Test
    void columnsThatDoNotFitContinueBelowBesideTheFirst() {
        List<List<String>> rows = List.of(
                List.of("rank", "val_pearson", "learning_rate", "loss"), List.of("1", "0.9123", "5e-5", "huber"));
        assertThat(new TextTable(rows).render(30)).isEqualTo("""
                rank  val_pearson
                1     0.9123

                rank  learning_rate  loss
                1     5e-5           huber""");
    }

    @Test
    void anyTableFitsAndLosesNoCharacter() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            int columns = 1 + random.nextInt(8);
            int limit = 10 + random.nextInt(120);
            // The first column is repeated, so it holds none of the characters that are counted.
            List<List<String>> rows = Stream.generate(() -> Stream.concat(
                                    Stream.of("#"),
                                    Stream.generate(() -> words(random)).limit(columns))
                            .toList())
                    .limit(3)
                    .toList();
            String table = new TextTable(rows).render(limit);
            assertThat(table.lines()).allMatch(line -> line.replace("가", "xx").length() <= limit);
            assertThat(table.replaceAll("[^가a]", "").chars().sorted().toArray())
                    .isEqualTo(rows.toString()
                            .replaceAll("[^가a]", "")
                            .chars()
                            .sorted()
                            .toArray());
        }
    }

    private static String words(Random random) {
        return random.ints(random.nextInt(60), 0, 5)
                .mapToObj(pick -> "가가aa ".substring(pick, pick + 1))
                .collect(Collectors.joining());
    }
}
