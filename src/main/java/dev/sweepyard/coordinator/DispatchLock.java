package dev.sweepyard.coordinator;

import dev.sweepyard.store.Sql;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.function.Supplier;

/** One coordinator at a time changes what runs, so that a point or a stage is never given out twice. */
@ApplicationScoped
class DispatchLock {
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    private final Sql sql;

    DispatchLock(Sql sql) {
        this.sql = sql;
    }

    void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    <T> T call(Supplier<T> work) {
        return QuarkusTransaction.requiringNew().call(() -> {
            sql.abortIfIdleFor(IDLE_LIMIT);
            sql.lock("dispatch");
            return work.get();
        });
    }
}
