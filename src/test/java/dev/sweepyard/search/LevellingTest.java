package dev.sweepyard.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.search.Evidence.Origin;
import dev.sweepyard.search.Observation.Outcome;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LevellingTest {
    private static Evidence trial(Origin origin, Outcome outcome, double merit) {
        return new Evidence(new double[0], origin, outcome, merit);
    }

    /** The finished trials score 10 to 16, so their lower quartile is 11. */
    @ParameterizedTest
    @CsvSource({
        "INSIDE, STOPPED, 3, 11",
        "INSIDE, STOPPED, 13, 13",
        "OUTSIDE, FINISHED, 3, 3",
        "OUTSIDE, FINISHED, 90, 16",
        "OTHER_CONSTANTS, FINISHED, 3, 16",
        "OTHER_CONSTANTS, FINISHED, 90, 16"
    })
    void groupMovesAsAWholeAndFinishedTrialsStay(Origin origin, Outcome outcome, double top, double levelledTop) {
        List<Evidence> trials = Stream.concat(
                        Stream.of(trial(origin, outcome, top), trial(origin, outcome, top - 2)),
                        IntStream.rangeClosed(10, 16).mapToObj(merit -> trial(Origin.INSIDE, Outcome.FINISHED, merit)))
                .toList();
        assertThat(Levelling.level(trials).stream().mapToDouble(Evidence::merit).toArray())
                .containsExactly(levelledTop, levelledTop - 2, 10, 11, 12, 13, 14, 15, 16);
    }
}
