package dev.sweepyard.messaging;

import com.google.common.util.concurrent.Uninterruptibles;
import io.quarkus.logging.Log;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs a task on its own thread whenever woken, and now and then anyway, since a message may never arrive. */
public final class Loop {
    private static final Duration STOP_WAIT = Duration.ofSeconds(5);

    private static final AtomicBoolean ANY_DIED = new AtomicBoolean();

    private final Semaphore wakes = new Semaphore(0);
    private final Thread thread;
    private volatile boolean stopped;

    public Loop(String name, Duration period, Runnable task) {
        thread = new Thread(() -> repeat(name, period, task), name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, cause) -> {
            ANY_DIED.set(true);
            Log.errorf(cause, "The %s has died", name);
        });
    }

    public static boolean noneHasDied() {
        return !ANY_DIED.get();
    }

    public void start() {
        thread.start();
    }

    public void wake() {
        wakes.release();
    }

    /** Waits a little for a task that is under way. */
    public void stop() {
        stop(STOP_WAIT);
    }

    public void stop(Duration patience) {
        stopped = true;
        wake();
        Uninterruptibles.joinUninterruptibly(thread, patience);
    }

    private void repeat(String name, Duration period, Runnable task) {
        boolean failing = false;
        while (!stopped) {
            try {
                task.run();
                failing = false;
            } catch (RuntimeException e) {
                if (!failing && !stopped) {
                    Log.warnf(e, "The %s failed and will keep trying", name);
                }
                failing = true;
            }
            if (Uninterruptibles.tryAcquireUninterruptibly(wakes, period)) {
                wakes.drainPermits();
            }
        }
    }
}
