package dev.sweepyard.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackedBatchTest {
    @Test
    void everyTokenHasItsOwnSlotWithinOneLaneAndLittleIsPadding() {
        Random random = new Random(5);
        long tokens = 0;
        long slots = 0;
        for (int round = 0; round < 300; round++) {
            List<Tokens> inputs = random.ints(1 + random.nextInt(40), 1, 70)
                    .mapToObj(length -> new Tokens(random.ints(length, 0, 999).toArray(), new int[length]))
                    .toList();
            PackedBatch batch = new PackedBatch(inputs);
            for (int input = 0; input < inputs.size(); input++) {
                int start = batch.lanes().slot(input, 0);
                int end = start + inputs.get(input).length();
                assertThat(Arrays.copyOfRange(batch.ids(), start, end))
                        .isEqualTo(inputs.get(input).ids());
                assertThat(Arrays.copyOfRange(batch.lanes().owners(), start, end))
                        .containsOnly(input);
                assertThat((end - 1) / batch.lanes().length())
                        .isEqualTo(start / batch.lanes().length());
                tokens += end - start;
            }
            slots += batch.ids().length;
        }
        assertThat((double) slots / tokens).isLessThan(1.06);
    }

    @Test
    void skippingThePaddingBuysSmallerAttentionWithFewMoreSlots() {
        Random random = new Random(7);
        List<int[]> batches = Stream.generate(() -> random.ints(16, 10, 90).toArray())
                .limit(300)
                .toList();
        long tokens = batches.stream().flatMapToInt(Arrays::stream).sum();
        List<Lanes> skipped = Lists.transform(batches, sizes -> Lanes.packing(sizes, Lanes.Padding.SKIPPED));
        List<Lanes> computed = Lists.transform(batches, sizes -> Lanes.packing(sizes, Lanes.Padding.COMPUTED));

        assertThat(slots(skipped) / tokens).isLessThan(1.15);
        assertThat(attentionCells(skipped) / attentionCells(computed)).isLessThan(0.9);
    }

    @Test
    void tokenRowsLeaveOutThePaddingAndReturnEachTokenToItsSlot() {
        Random random = new Random(6);
        for (int round = 0; round < 100; round++) {
            int[] sizes = random.ints(1 + random.nextInt(20), 1, 70).toArray();
            Lanes lanes = Lanes.packing(sizes, Lanes.Padding.SKIPPED);
            int[] owners = lanes.owners();
            int[] filled = IntStream.range(0, owners.length)
                    .filter(slot -> owners[slot] >= 0)
                    .toArray();
            Scope.run(() -> {
                TokenRows rows = new TokenRows(lanes);
                Tensor byRow = rows.fromLanes(
                        Tensor.indices(IntStream.range(0, owners.length).toArray())
                                .reshape(-1, 1));
                float[] slotOfRow = byRow.toFloats();
                float[] returned = rows.toLanes(byRow).toFloats();

                assertThat(Arrays.stream(filled)
                                .map(slot -> (int) returned[slot])
                                .toArray())
                        .isEqualTo(filled);
                assertThat(Arrays.stream(rows.of(filled))
                                .map(row -> (int) slotOfRow[row])
                                .toArray())
                        .isEqualTo(filled);
                assertThat(Device.current().isGpu() || slotOfRow.length < 1.03 * (filled.length + 8))
                        .isTrue();
            });
        }
    }

    private static double slots(List<Lanes> layouts) {
        return layouts.stream()
                .mapToDouble(lanes -> lanes.count() * lanes.length())
                .sum();
    }

    private static double attentionCells(List<Lanes> layouts) {
        return layouts.stream()
                .mapToDouble(lanes -> lanes.count() * Math.pow(lanes.length(), 2))
                .sum();
    }
}
