package dev.sweepyard.coordinator;

import dev.sweepyard.config.Role;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Loop;
import dev.sweepyard.messaging.Outbox;
import dev.sweepyard.store.Leases;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Sql;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.store.Workers;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.time.Duration;
import java.util.Optional;

/** The coordinator's loop: takes back lapsed leases, gives each free worker a job, and hands ended sweeps on. */
@ApplicationScoped
public class Dispatcher {
    private static final Duration LOCK_IDLE_LIMIT = Duration.ofSeconds(30);

    private final Sql sql;
    private final Leases leases;
    private final Workers workers;
    private final Runs runs;
    private final TrialPlanner planner;
    private final Outbox outbox;
    private final Loop loop = new Loop("dispatcher", Duration.ofSeconds(1), this::dispatch);

    Dispatcher(Sql sql, Leases leases, Workers workers, Runs runs, TrialPlanner planner, Outbox outbox) {
        this.sql = sql;
        this.leases = leases;
        this.workers = workers;
        this.runs = runs;
        this.planner = planner;
        this.outbox = outbox;
    }

    void start(@Observes StartupEvent event, ServerConfig config) {
        if (config.roles().contains(Role.COORDINATOR)) {
            loop.start();
        }
    }

    void stop(@Observes ShutdownEvent event) {
        loop.stop();
    }

    void onEvent(@Observes Event event) {
        loop.wake();
    }

    /** Ends a sweep's open trials now. Those that have finished still make its ensemble. */
    public void cancel(String reference) {
        exclusively(() -> {
            Sweep sweep = Sweep.named(reference);
            if (sweep.state.equals(Sweep.RUNNING)) {
                sweep.cancelled = true;
                sweep.searchEnded = true;
                leases.revoke(sweep.id);
                runs.cancelOpen(sweep.id);
                handOverEndedSweeps();
            }
        });
    }

    private void dispatch() {
        // Its own transaction, so that lapsed attempts are not locked while trials are planned.
        exclusively(leases::expire);
        exclusively(() -> {
            for (Workers.Free worker : workers.free()) {
                if (!assign(worker)) {
                    break;
                }
            }
            handOverEndedSweeps();
        });
    }

    /** One coordinator at a time, so that a point or a stage is never given out twice. */
    private void exclusively(Runnable work) {
        QuarkusTransaction.requiringNew().run(() -> {
            sql.abortIfIdleFor(LOCK_IDLE_LIMIT);
            sql.lock("dispatch");
            work.run();
        });
    }

    private boolean assign(Workers.Free worker) {
        Optional<Long> run = runs.nextRunnable(worker.lastModel());
        while (run.isEmpty() && planner.addTrial(worker.precision())) {
            run = runs.nextRunnable(worker.lastModel());
        }
        run.ifPresent(id -> outbox.sendJob(worker, leases.offer(id, worker.id())));
        return run.isPresent();
    }

    private void handOverEndedSweeps() {
        for (Sweep sweep : Sweep.<Sweep>list("state = ?1 and searchEnded = true", Sweep.RUNNING)) {
            if (runs.countOpen(sweep.id) == 0) {
                sweep.state = Sweep.REDUCING;
                outbox.announce(Event.TRIALS_ENDED);
            }
        }
    }
}
