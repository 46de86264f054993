package dev.sweepyard.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.data.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HyperbandTest {
    @Test
    void rungsAreWandbsBands() {
        assertThat(Hyperband.rungsUpFrom(3, 3)).startsWith(3, 9, 27, 81).isSorted();
        assertThat(Hyperband.rungsUpFrom(1, 1.5)).startsWith(1, 1, 2, 3, 5, 7);
        assertThat(Hyperband.rungsDownFrom(27, 2, 3)).containsExactly(3, 9);
        assertThat(Hyperband.rungsDownFrom(10, 3, 2)).containsExactly(1, 2, 5);
        assertThat(Hyperband.rungsDownFrom(5, 3, 3)).containsExactly(1);
        assertThat(Hyperband.rungsDownFrom(2, 1, 3)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 | [0.6, 0.9, 0.85, 0.5, 0.8, 0.7] | 0.8
            3 | [0.9, 0.85]                     | 0.9
            2 | [0.9, 0.85]                     | 0.85
            3 | [0.1]                           | 0.1
            2 | [-1, -2, -3, -4]                | -3
            """)
    void thresholdIsWandbs(double eta, String merits, double expected) {
        assertThat(new Hyperband(List.of(1), eta, true).threshold(List.of(Json.read(merits, Double[].class))))
                .isEqualTo(expected);
    }
}
