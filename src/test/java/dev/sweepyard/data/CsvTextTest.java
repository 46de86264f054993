package dev.sweepyard.data;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"=1+1", "=A1", "+SUM(A1)", "-2+SUM(A1,A2)", "@SUM(A1)", " =1", "\t=1", "\r\n=1", "＝1", "-1|a!b"})
    void formulaIsMarkedAsTextInEveryFile(String formula) {
        assertThat(CsvText.values())
                .allSatisfy(kind -> assertThat(readBack(kind, formula)).isEqualTo("'" + formula));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "-0.25", "+3", "-.5", "-1e-05", "a=b", "row-1", "\"가\", 나\n다", ""})
    void numbersAndOtherTextStayAsTheyAre(String cell) {
        assertThat(CsvText.values())
                .allSatisfy(kind -> assertThat(readBack(kind, cell)).isEqualTo(cell));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-x7_Q", "@kim", "+82-10-1234", "-", "-관계"})
    void idThatBeginsWithASignIsExactOnlyForScorers(String id) {
        assertThat(readBack(CsvText.FOR_SCORERS, id)).isEqualTo(id);
        assertThat(readBack(CsvText.FOR_SPREADSHEETS, id)).isEqualTo("'" + id);
    }

    private static String readBack(CsvText kind, String cell) {
        return CsvReader.builder().ofCsvRecord(kind.write(List.of(List.of("first", cell)))).stream()
                .findFirst()
                .orElseThrow()
                .getField(1);
    }
}
