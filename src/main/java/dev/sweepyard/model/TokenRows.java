package dev.sweepyard.model;

import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** The slots of {@link Lanes} without their padding. Only attention needs lanes, so all else works on these rows. */
final class TokenRows {
    /** Leaving out a smaller share of the slots would save less than the copies cost. */
    private static final double LEAST_SAVING = 0.02;

    private record Ids(Tensor slotOfRow, Tensor rowOfSlot) {}

    /** Padding attends only to padding and is never read, so a slot without a row can borrow the first. */
    private final int[] rowOfSlot;
    /** Empty if every slot is a row. */
    private final Optional<Ids> ids;

    TokenRows(Lanes lanes) {
        int[] owners = lanes.owners();
        int[] kept = keptSlots(owners, Arrays.stream(lanes.sizes()).sum());
        this.rowOfSlot = new int[owners.length];
        IntStream.range(0, kept.length).forEach(row -> rowOfSlot[kept[row]] = row);
        this.ids = kept.length == owners.length
                ? Optional.empty()
                : Optional.of(new Ids(Tensor.indices(kept), Tensor.indices(rowOfSlot)));
    }

    /** A GPU's time goes on launches, of which the copies would be more. */
    static Lanes.Padding padding() {
        return Device.current().isGpu() ? Lanes.Padding.COMPUTED : Lanes.Padding.SKIPPED;
    }

    /** [slots, width] to [rows, width]. */
    Tensor fromLanes(Tensor bySlot) {
        return ids.map(both -> bySlot.rows(both.slotOfRow())).orElse(bySlot);
    }

    /** [rows, width] to [slots, width]. */
    Tensor toLanes(Tensor byRow) {
        return ids.map(both -> byRow.rows(both.rowOfSlot())).orElse(byRow);
    }

    int[] of(int[] slots) {
        return Arrays.stream(slots).map(slot -> rowOfSlot[slot]).toArray();
    }

    private static int[] keptSlots(int[] owners, int tokens) {
        int rows = Lanes.rounded(tokens);
        if (padding() == Lanes.Padding.COMPUTED || rows > (1 - LEAST_SAVING) * owners.length) {
            return IntStream.range(0, owners.length).toArray();
        }
        return IntStream.concat(
                        IntStream.range(0, owners.length).filter(slot -> owners[slot] >= 0),
                        IntStream.range(0, owners.length).filter(slot -> owners[slot] < 0))
                .limit(rows)
                .toArray();
    }
}
