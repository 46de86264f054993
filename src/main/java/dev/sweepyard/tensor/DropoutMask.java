package dev.sweepyard.tensor;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Zeros and ones for dropout on a CPU, four from each random long. libtorch draws its own one at a time, from a generator that
 * all runs in the process share.
 *
 * @param scale what to multiply the kept values by
 */
public record DropoutMask(Tensor keep, double scale) {
    private static final int LEVELS = 1 << 15;
    private static final long EACH_LANE = 0x0001_0001_0001_0001L;
    private static final long BF16_ONE = 0x3F80;

    public static DropoutMask draw(long[] shape, double probability, SplittableRandom random, DataType type) {
        long threshold = Math.min(LEVELS - 1, Math.round(probability * LEVELS));
        long count = Arrays.stream(shape).reduce(1, Math::multiplyExact);
        int words = Math.toIntExact((count + 3) / 4);
        // A lane's 15 random bits carry into its 16th exactly when they reach the threshold.
        long carry = (LEVELS - threshold) * EACH_LANE;
        Tensor lanes = Tensor.filled(DataType.BFLOAT16, new long[] {4L * words}, bytes -> {
            LongBuffer out = bytes.asLongBuffer();
            for (int i = 0; i < words; i++) {
                long sums = (random.nextLong() & ((LEVELS - 1) * EACH_LANE)) + carry;
                out.put(i, ((sums >>> 15) & EACH_LANE) * BF16_ONE);
            }
        });
        return new DropoutMask(lanes.narrow(0, count).reshape(shape).to(type), (double) LEVELS / (LEVELS - threshold));
    }
}
