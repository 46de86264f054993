package dev.sweepyard.worker;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import dev.sweepyard.config.Role;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.messaging.Inbox;
import dev.sweepyard.messaging.Loop;
import dev.sweepyard.model.ProductTypes;
import dev.sweepyard.store.Lease;
import dev.sweepyard.store.LeaseLostException;
import dev.sweepyard.store.Leases;
import dev.sweepyard.store.RunLog;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Workers;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.train.DivergedException;
import dev.sweepyard.train.PreemptedException;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.logging.Log;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.net.HostName;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Advertises one slot, and trains what is offered to it on a thread of its own, under a lease. */
@ApplicationScoped
class Worker {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final int HUNG_EXIT = 70;

    private final String id = UUID.randomUUID().toString();
    private final ServerConfig config;
    private final Workers workers;
    private final Leases leases;
    private final Inbox inbox;
    private final Ledger ledger;
    private final RunLog log;
    private final RunExecutor executor;
    private final MeterRegistry meters;
    private final List<ErrandLane> lanes;
    // Kafka wakes the trainer. It also looks for itself, well within an offer's life, in case the message was lost.
    private final Loop trainer = new Loop("trainer", Duration.ofSeconds(3), this::takeJob);
    private final Loop heartbeat = new Loop("heartbeat", HEARTBEAT, this::beat);
    private final Supplier<Workers.Profile> profile = Suppliers.memoize(this::describe);
    private volatile @Nullable Job current;
    private volatile boolean stopping;
    private boolean advertised;

    Worker(
            ServerConfig config,
            Workers workers,
            Leases leases,
            Inbox inbox,
            Ledger ledger,
            RunLog log,
            RunExecutor executor,
            ErrandLane.Services errands,
            MeterRegistry meters) {
        this.lanes = List.of(new ErrandLane(errands, id, true), new ErrandLane(errands, id, false));
        this.config = config;
        this.workers = workers;
        this.leases = leases;
        this.inbox = inbox;
        this.ledger = ledger;
        this.log = log;
        this.executor = executor;
        this.meters = meters;
    }

    void start(@Observes StartupEvent event) {
        if (config.has(Role.WORKER)) {
            Workers.Profile self = profile.get();
            Log.infof(
                    "Worker %s trains on the %s in %s",
                    id, self.device(), self.precision().name().toLowerCase(Locale.ROOT));
            Device.current().warning().ifPresent(warning -> Log.warn(warning));
            trainer.start();
            lanes.forEach(ErrandLane::start);
            heartbeat.start();
        }
    }

    /** Lets the run save itself, and gives it back so that another worker need not wait for the lease. That is no failure. */
    void stop(@Observes @Priority(1) ShutdownEvent event) {
        if (config.has(Role.WORKER)) {
            stopping = true;
            Optional.ofNullable(current).ifPresent(Job::leave);
            heartbeat.wake();
            lanes.forEach(ErrandLane::stop);
            trainer.stop(config.grace());
            heartbeat.stop();
            workers.retire(id);
            Job job = current;
            if (job != null) {
                job.cancel();
                ledger.release(job.lease());
            }
            leases.start(id).ifPresent(ledger::release);
        }
    }

    void onJob(@Observes Inbox.JobNotice notice) {
        if (notice.worker().equals(id)) {
            trainer.wake();
            lanes.forEach(ErrandLane::wake);
        }
    }

    private void beat() {
        if (stopping) {
            workers.retire(id);
        } else if (advertised) {
            workers.advertise(profile.get());
        } else if (inbox.jobsPositioned()) {
            ledger.join(profile.get());
            advertised = true;
        }
        lanes.forEach(ErrandLane::renew);
        Job job = current;
        if (job == null) {
            return;
        }
        if (job.silence().compareTo(config.hangLimit()) > 0) {
            giveUpHung(job);
        } else if (leases.renew(job.lease(), job.activity())) {
            job.sharesMachineWith(workers.sharingCoresWith(id));
        } else {
            job.cancel();
        }
    }

    /** A thread in native code cannot be stopped, so the process ends, and whatever started it starts another. */
    private void giveUpHung(Job job) {
        try {
            workers.retire(id);
            ledger.fail(
                    job.lease(),
                    "It hung: no batch ended for " + job.silence().toSeconds() + " s (" + job.activity()
                            + "). SWEEPYARD_HANG_LIMIT sets that limit.");
        } finally {
            Runtime.getRuntime().halt(HUNG_EXIT);
        }
    }

    private void takeJob() {
        if (!stopping) {
            int neighbours = workers.sharingCoresWith(id);
            leases.start(id).map(lease -> new Job(lease, neighbours)).ifPresent(job -> {
                current = job;
                try {
                    meters.counter("sweepyard.attempts", "outcome", work(job)).increment();
                } finally {
                    current = null;
                }
            });
        }
    }

    /** Returns how the attempt ended. */
    private String work(Job job) {
        Lease lease = job.lease();
        try {
            if (stopping) {
                job.leave();
            }
            job.persistently(() -> {
                job.checkStaying();
                log.write(
                        lease.run(),
                        lease.attempt(),
                        "started on %s (%s); busy workers there: %d"
                                .formatted(profile.get().host(), profile.get().device(), job.busyOnMachine()));
                executor.execute(job, id);
            });
            return "finished";
        } catch (LeaseLostException e) {
            log.write(lease.run(), lease.attempt(), "given up, as it is no longer this worker's");
            return "lost";
        } catch (EarlyStopping.StoppedException e) {
            return "stopped";
        } catch (PreemptedException e) {
            workers.retire(id);
            ledger.release(lease);
            return "released";
        } catch (DivergedException e) {
            job.persistently(() -> ledger.abandon(lease, Runs.State.DIVERGED, String.valueOf(e.getMessage())));
            return "diverged";
        } catch (BadInputException e) {
            job.persistently(() -> ledger.abandon(lease, Runs.State.FAILED, String.valueOf(e.getMessage())));
            return "failed";
        } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
            job.persistently(() -> {
                log.write(
                        lease.run(),
                        lease.attempt(),
                        Throwables.getStackTraceAsString(e).strip());
                ledger.fail(lease, Failures.cause(e));
            });
            return "failed";
        }
    }

    private Workers.Profile describe() {
        Device device = Device.current();
        return new Workers.Profile(
                id,
                HostName.getQualifiedHostName(),
                device.description(),
                device.isGpu(),
                device.memory() / config.slots(),
                ProductTypes.fastest(),
                device.warning().orElse(null),
                config.partition());
    }
}
