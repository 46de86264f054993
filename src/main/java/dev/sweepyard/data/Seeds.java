package dev.sweepyard.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Independent random streams from one seed, so that no draw depends on how many came before it. */
public final class Seeds {
    private Seeds() {}

    public static long derive(long seed, String purpose, long... counters) {
        var hasher = Hashing.murmur3_128().newHasher().putLong(seed).putString(purpose, UTF_8);
        Arrays.stream(counters).forEach(hasher::putLong);
        return hasher.hash().asLong();
    }

    public static Random random(long seed, String purpose, long... counters) {
        return new Random(derive(seed, purpose, counters));
    }

    public static <T> List<T> shuffled(Collection<T> items, Random random) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, random);
        return copy;
    }

    public static List<Integer> permutation(int size, Random random) {
        return shuffled(IntStream.range(0, size).boxed().toList(), random);
    }
}
