package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScheduleTest {
    static Stream<JsonNode> cases() {
        return Fixtures.MATH.get("schedules").valueStream();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void ratesMatchPyTorchAndTransformers(JsonNode expected) {
        double[] rates = Fixtures.doubles(expected.get("rates"));
        Schedule schedule = new Schedule(Fixtures.settings(expected.get("settings")), rates.length, 8);
        assertThat(IntStream.range(0, rates.length).mapToDouble(schedule::rate).toArray())
                .containsExactly(rates, within(1e-14));
    }

    @Test
    void cycleStartsAtItsPeakAfterAWarmUp() {
        Schedule schedule =
                new Schedule(Fixtures.settings("{'scheduler':'cyclic','learning_rate':1,'warmup_steps':2}"), 8, 2);
        assertThat(IntStream.range(0, 8).mapToDouble(schedule::rate).toArray())
                .containsExactly(0, 0.5, 1, 0.5, 0, 0.5, 1, 0.5);
    }
}
