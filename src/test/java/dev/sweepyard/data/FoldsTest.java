package dev.sweepyard.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FoldsTest {
    @Test
    void everyPartGetsItsShareOfEveryStratumToWithinOneRow() {
        Random random = new Random(1);
        for (int round = 0; round < 100; round++) {
            List<Integer> strata = random.doubles(20 + random.nextInt(400))
                    .mapToObj(u -> (int) (8 * u * u * u))
                    .toList();
            double[] shares = round % 2 == 0 ? new double[] {0.25, 0.25, 0.25, 0.25} : new double[] {0.1, 0.9};
            int[] parts = Folds.deal(IntStream.range(0, strata.size()).boxed().toList(), strata, shares, round);
            for (int stratum : Set.copyOf(strata)) {
                for (int part = 0; part < shares.length; part++) {
                    int wanted = part;
                    double count = (double) IntStream.range(0, parts.length)
                            .filter(row -> parts[row] == wanted && strata.get(row) == stratum)
                            .count();
                    assertThat(count).isCloseTo(shares[part] * Collections.frequency(strata, stratum), within(0.999));
                }
            }
        }
    }

    @Test
    void equalKeysStayTogetherAndTheSeedChoosesTheSplit() {
        Random random = new Random(2);
        List<Integer> keys = random.ints(2000, 0, 1500).boxed().toList();
        List<Integer> strata = random.ints(2000, 0, 5).boxed().toList();
        double[] halves = {0.5, 0.5};
        int[] parts = Folds.deal(keys, strata, halves, 1);
        IntStream.range(0, keys.size())
                .forEach(row -> assertThat(parts[row]).isEqualTo(parts[keys.indexOf(keys.get(row))]));
        assertThat(Arrays.stream(parts).sum()).isBetween(990, 1010);
        assertThat(parts)
                .isEqualTo(Folds.deal(keys, strata, halves, 1))
                .isNotEqualTo(Folds.deal(keys, strata, halves, 2));
    }
}
