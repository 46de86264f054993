package dev.sweepyard.reducer;

import dev.sweepyard.artifact.Collector;
import dev.sweepyard.config.Role;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Loop;
import dev.sweepyard.store.Sweep;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.time.Duration;
import java.util.function.Consumer;

/** Ends each sweep whose trials have all ended, with its ensemble, and has checkpoints collected. */
@ApplicationScoped
class Reducer {
    private final Ensembles ensembles;
    private final Loop loop = new Loop("reducer", Duration.ofSeconds(5), this::reduceAll);

    private final Loop collection;

    Reducer(Ensembles ensembles, Collector collector) {
        this.collection = new Loop("collector", Duration.ofSeconds(15), collector::collect);
        this.ensembles = ensembles;
    }

    void start(@Observes StartupEvent event, ServerConfig config) {
        if (config.has(Role.REDUCER)) {
            loop.start();
            collection.start();
        }
    }

    void stop(@Observes ShutdownEvent event) {
        loop.stop();
        collection.stop();
    }

    void onEvent(@Observes Event event) {
        if (event == Event.TRIALS_ENDED) {
            loop.wake();
        }
    }

    private void reduceAll() {
        for (Sweep waiting : QuarkusTransaction.requiringNew()
                .call(() -> Sweep.<Sweep>list("state = ?1 order by id", Sweep.REDUCING))) {
            try {
                ifStillWaiting(waiting.id, sweep -> {
                    ensembles.ofSweep(sweep);
                    sweep.end(null);
                });
            } catch (BadInputException e) {
                ifStillWaiting(waiting.id, sweep -> sweep.end(e.getMessage()));
            }
            collection.wake();
        }
    }

    /** Another reducer may have come first, or a user may have reopened or deleted the sweep. */
    private static void ifStillWaiting(long id, Consumer<Sweep> work) {
        QuarkusTransaction.requiringNew().run(() -> {
            Sweep.<Sweep>findByIdOptional(id, jakarta.persistence.LockModeType.PESSIMISTIC_WRITE)
                    .filter(sweep -> sweep.state.equals(Sweep.REDUCING))
                    .ifPresent(work);
        });
    }
}
