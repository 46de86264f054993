package dev.sweepyard.messaging;

import com.google.common.util.concurrent.Uninterruptibles;
import io.quarkus.logging.Log;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Runs a task on its own thread whenever woken, and now and then anyway, since a message may never arrive. */
public final class Loop {
    private static final Duration STOP_WAIT = Duration.ofSeconds(5);

    private final Semaphore wakes = new Semaphore(0);
    private final Thread thread;
    private volatile boolean stopped;

    public Loop(String name, Duration period, Runnable task) {
        thread = new Thread(() -> repeat(name, period, task), name);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    public void wake() {
        wakes.release();
    }

    /** Waits a little for a task that is under way. */
    public void stop() {
        stopped = true;
        wake();
        Uninterruptibles.joinUninterruptibly(thread, STOP_WAIT);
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
