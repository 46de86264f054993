package dev.sweepyard.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarpTest {
    private static final double[] SOUND = {0.9, 0.895, 0.89, 0.88, 0.86, 0.85};

    @ParameterizedTest
    @ValueSource(doubles = {0.02, -1e9, -Double.MAX_VALUE})
    void collapsedScoresLeaveTheScaleAsItWas(double collapsed) {
        Warp with = new Warp(DoubleStream.concat(
                        Arrays.stream(SOUND),
                        DoubleStream.generate(() -> collapsed).limit(8))
                .toArray());
        assertThat(with.isSound(collapsed)).isFalse();
        for (double merit : SOUND) {
            assertThat(with.isSound(merit)).isTrue();
            assertThat(with.apply(merit)).isEqualTo(new Warp(SOUND).apply(merit));
        }
    }

    @Test
    void unitOfTheScoreDoesNotMatter() {
        Warp percent =
                new Warp(Arrays.stream(SOUND).map(merit -> 100 * merit - 500).toArray());
        assertThat(percent.apply(88 - 500)).isCloseTo(new Warp(SOUND).apply(0.88), within(1e-9));
    }

    @Test
    void longTailWithoutACliffIsShortened() {
        Warp warp = new Warp(
                IntStream.range(0, 20).mapToDouble(i -> -Math.pow(2, i)).toArray());
        // On a linear scale, the better half would take up a thousandth of the range.
        assertThat((warp.apply(-1) - warp.apply(-512)) / (warp.apply(-1) - warp.apply(-Math.pow(2, 19))))
                .isGreaterThan(0.01);
    }
}
