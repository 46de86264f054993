package dev.sweepyard.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CoresTest {
    private static final List<Integer> PIECES =
            IntStream.range(0, 40 * Cores.ALL).boxed().toList();

    @Test
    void everyPieceIsWorkedOnOnce() {
        double[] sums = new double[PIECES.size()];
        Thread caller = Thread.currentThread();
        Scope.run(() -> {
            Tensor shared = Tensor.of(1, 2, 3);
            Cores.forEach(
                    PIECES,
                    () -> assertThat(Thread.currentThread()).isSameAs(caller),
                    piece -> sums[piece] += shared.times(piece).sum().item());
        });

        assertThat(sums)
                .containsExactly(PIECES.stream().mapToDouble(piece -> 6 * piece).toArray());
    }

    @Test
    void aPiecesFailureReachesTheCallerAndEndsTheWork() {
        AtomicInteger begun = new AtomicInteger();
        assertThatThrownBy(() -> Cores.forEach(PIECES, begun::incrementAndGet, piece -> {
                    throw new IllegalStateException("broken");
                }))
                .hasMessage("broken");
        assertThat(begun.get()).isLessThan(PIECES.size());
    }

    @Test
    void noPieceOutlivesAnInterruptedCall() {
        AtomicInteger begun = new AtomicInteger();
        AtomicInteger ended = new AtomicInteger();
        Runnable leaveAtTheFourth = () -> {
            if (begun.incrementAndGet() == 4) {
                throw new IllegalStateException("leaving");
            }
        };
        assertThatThrownBy(() -> Cores.forEach(PIECES, leaveAtTheFourth, piece -> {
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
                    ended.incrementAndGet();
                }))
                .hasMessage("leaving");
        assertThat(ended).hasValue(3);
    }
}
