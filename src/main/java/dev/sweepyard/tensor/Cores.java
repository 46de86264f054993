package dev.sweepyard.tensor;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** How a thread's work is divided among the processor's cores. */
public final class Cores {
    public static final int ALL =
            Math.min(Torch.NATIVES.torchGetNumThreads(), Runtime.getRuntime().availableProcessors());

    /** With fewer pieces than this for each core, too many cores would wait for the last one. */
    private static final int FEWEST_PIECES = 2;

    private static final ThreadLocal<Integer> SHARE = ThreadLocal.withInitial(() -> ALL);
    private static final ExecutorService SINGLE_CORES = Executors.newFixedThreadPool(
            ALL,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("core %d").build());

    private Cores() {}

    /** Takes this process's part of the machine's cores, for operators called from this thread. */
    public static void shareWith(int processes) {
        use(Math.max(1, ALL / Math.max(1, processes)));
    }

    /**
     * Works on independent pieces, each in a scope of its own. If there are enough of them each gets a core to itself,
     * which is faster than dividing every operator: no core waits while another is between two operators.
     *
     * @param beforeEach runs on the calling thread, and ends the work by throwing
     */
    public static <T> void forEach(List<T> pieces, Runnable beforeEach, Consumer<T> work) {
        int cores = SHARE.get();
        if (Device.current().isGpu() || cores == 1 || pieces.size() < FEWEST_PIECES * cores) {
            for (T piece : pieces) {
                beforeEach.run();
                Scope.run(() -> work.accept(piece));
            }
            return;
        }
        Semaphore idle = new Semaphore(cores);
        AtomicReference<Throwable> failure = new AtomicReference<>();
        try {
            for (int next = 0; next < pieces.size() && failure.get() == null; next++) {
                T piece = pieces.get(next);
                beforeEach.run();
                idle.acquireUninterruptibly();
                SINGLE_CORES.execute(() -> {
                    try {
                        use(1);
                        Scope.run(() -> work.accept(piece));
                    } catch (RuntimeException | Error e) {
                        failure.compareAndSet(null, e);
                    } finally {
                        idle.release();
                    }
                });
            }
        } finally {
            // The caller's scope may free what the pieces read as soon as this returns.
            idle.acquireUninterruptibly(cores);
        }
        Optional.ofNullable(failure.get()).ifPresent(Throwables::throwIfUnchecked);
    }

    /** libtorch would give a new thread whatever count another thread set last. */
    static void prepareThread() {
        Torch.NATIVES.torchGetNumThreads(); // It makes that choice on first use.
        Torch.NATIVES.torchSetNumThreads(SHARE.get());
    }

    private static void use(int cores) {
        if (SHARE.get() != cores) {
            SHARE.set(cores);
            prepareThread();
        }
    }
}
