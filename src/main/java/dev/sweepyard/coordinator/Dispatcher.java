package dev.sweepyard.coordinator;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sweepyard.config.Role;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Loop;
import dev.sweepyard.messaging.Outbox;
import dev.sweepyard.store.Lease;
import dev.sweepyard.store.Leases;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.store.Workers;
import dev.sweepyard.sweep.SweepFile;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The coordinator's loop: takes back lapsed leases, gives each free worker a job, and hands ended sweeps on. */
@ApplicationScoped
class Dispatcher {
    private record Version(long sweep, int revision) {}

    private record Claim(Sweep sweep, SweepFile file, int running) {
        /** By priority; then the sweep with the fewest workers; then the one that has waited longest. */
        static final Comparator<Claim> STRONGEST_FIRST = Comparator.<Claim>comparingInt(
                        claim -> -claim.file().allowance().priority())
                .thenComparingInt(Claim::running)
                .thenComparingLong(claim -> claim.sweep().lastAttempt);
    }

    private final DispatchLock lock;
    private final Leases leases;
    private final Workers workers;
    private final Runs runs;

    private final TrialPlanner planner;
    private final Endings endings;
    private final Outbox outbox;
    private final Cache<Version, SweepFile> files =
            CacheBuilder.newBuilder().maximumSize(1000).build();
    private final Loop loop = new Loop("dispatcher", Duration.ofSeconds(1), this::dispatch);

    Dispatcher(
            DispatchLock lock,
            Leases leases,
            Workers workers,
            Runs runs,
            TrialPlanner planner,
            Endings endings,
            Outbox outbox) {
        this.lock = lock;
        this.leases = leases;
        this.workers = workers;
        this.runs = runs;

        this.planner = planner;
        this.endings = endings;
        this.outbox = outbox;
    }

    void start(@Observes StartupEvent event, ServerConfig config) {
        if (config.has(Role.COORDINATOR)) {
            loop.start();
        }
    }

    void stop(@Observes ShutdownEvent event) {
        loop.stop();
    }

    void onEvent(@Observes Event event) {
        loop.wake();
    }

    private void dispatch() {
        // Its own transaction, so that lapsed attempts are not locked while trials are planned.
        lock.run(() -> {
            leases.expire();
            leases.cancel(runs.openOfLostTrials());
        });
        lock.run(() -> {
            List<Sweep> active = Sweep.list("state in ?1 order by id", List.of(Sweep.RUNNING, Sweep.PAUSED));
            Map<Sweep, SweepFile> readable = new LinkedHashMap<>();
            active.forEach(sweep -> file(sweep).ifPresent(file -> readable.put(sweep, file)));
            readable.forEach(endings::endSearchIfDue);
            Workers.Free unserved = null;
            for (Workers.Free worker : workers.free()) {
                // What the last worker could not be given, one like it cannot either.
                if ((unserved == null || !worker.isLike(unserved)) && !assign(worker, readable)) {
                    unserved = worker;
                }
            }
            active.forEach(endings::handOverIfDone);
        });
    }

    /** A file that another version accepted and this one does not must not hold up the other sweeps. */
    private Optional<SweepFile> file(Sweep sweep) {
        try {
            return Optional.of(
                    files.asMap().computeIfAbsent(new Version(sweep.id, sweep.revision), version -> sweep.file()));
        } catch (BadInputException e) {
            endings.abort(sweep, Sweep.FAILED, e.getMessage() + " `sweepyard update` takes a mended file.");
            return Optional.empty();
        }
    }

    private boolean assign(Workers.Free worker, Map<Sweep, SweepFile> sweeps) {
        List<Claim> claims = sweeps.entrySet().stream()
                .filter(entry -> entry.getKey().state.equals(Sweep.RUNNING))
                .map(entry ->
                        new Claim(entry.getKey(), entry.getValue(), runs.count(entry.getKey().id, Runs.State.RUNNING)))
                .filter(claim -> claim.running() < claim.sweep().parallelism)
                .sorted(Claim.STRONGEST_FIRST)
                .toList();
        for (Claim claim : claims) {
            Optional<Long> run = runs.nextRunnable(claim.sweep().id, worker);
            while (run.isEmpty() && planner.addTrial(claim.sweep(), claim.file(), worker.precision())) {
                Endings.endSearchIfComplete(claim.sweep(), claim.file());
                run = runs.nextRunnable(claim.sweep().id, worker);
            }
            if (run.isPresent()) {
                Lease lease = leases.offer(run.get(), worker.id());
                claim.sweep().lastAttempt = lease.attempt();
                outbox.sendJob(worker, lease);
                return true;
            }
        }
        return false;
    }
}
