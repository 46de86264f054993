package dev.sweepyard.worker;

import ai.djl.engine.EngineException;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import dev.sweepyard.config.Role;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.messaging.Inbox;
import dev.sweepyard.messaging.Loop;
import dev.sweepyard.recipe.Precision;
import dev.sweepyard.store.Lease;
import dev.sweepyard.store.LeaseLostException;
import dev.sweepyard.store.Leases;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Workers;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.train.DivergedException;
import io.quarkus.logging.Log;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.net.HostName;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Advertises one slot, and trains what is offered to it on a thread of its own, under a lease. */
@ApplicationScoped
class Worker {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private final String id = UUID.randomUUID().toString();
    private final ServerConfig config;
    private final Workers workers;
    private final Leases leases;
    private final Inbox inbox;
    private final Ledger ledger;
    private final RunExecutor executor;
    // Kafka wakes the trainer. It also looks for itself, well within an offer's life, in case the message was lost.
    private final Loop trainer = new Loop("trainer", Duration.ofSeconds(5), this::takeJob);
    private final Loop heartbeat = new Loop("heartbeat", HEARTBEAT, this::beat);
    private final Supplier<Workers.Profile> profile = Suppliers.memoize(this::describe);
    private volatile @Nullable Job current;
    private volatile boolean stopping;
    private boolean advertised;

    Worker(ServerConfig config, Workers workers, Leases leases, Inbox inbox, Ledger ledger, RunExecutor executor) {
        this.config = config;
        this.workers = workers;
        this.leases = leases;
        this.inbox = inbox;
        this.ledger = ledger;
        this.executor = executor;
    }

    void start(@Observes StartupEvent event) {
        if (config.roles().contains(Role.WORKER)) {
            Workers.Profile self = profile.get();
            Log.infof(
                    "Worker %s trains on the %s in %s",
                    id, self.device(), self.precision().name().toLowerCase(Locale.ROOT));
            Device.current().warning().ifPresent(warning -> Log.warn(warning));
            trainer.start();
            heartbeat.start();
        }
    }

    /** Gives the run back at once, so that another worker need not wait for the lease. That is no failure. */
    void stop(@Observes @Priority(1) ShutdownEvent event) {
        if (config.roles().contains(Role.WORKER)) {
            stopping = true;
            heartbeat.stop();
            workers.retire(id);
            Job job = current;
            if (job != null) {
                job.cancel();
                ledger.release(job.lease());
            }
            trainer.stop();
            leases.start(id).ifPresent(ledger::release);
        }
    }

    void onJob(@Observes Inbox.JobNotice notice) {
        if (notice.worker().equals(id)) {
            trainer.wake();
        }
    }

    private void beat() {
        if (advertised) {
            workers.advertise(profile.get());
        } else if (inbox.jobsPositioned()) {
            ledger.join(profile.get());
            advertised = true;
        }
        Job job = current;
        if (job == null) {
            return;
        }
        if (leases.renew(job.lease(), job.activity())) {
            job.sharesMachineWith(workersOnMachine());
        } else {
            job.cancel();
        }
    }

    private int workersOnMachine() {
        return Math.max(1, workers.countOn(profile.get().host()));
    }

    private void takeJob() {
        if (!stopping) {
            leases.start(id).map(lease -> new Job(lease, workersOnMachine())).ifPresent(this::work);
        }
    }

    private void work(Job job) {
        Lease lease = job.lease();
        current = job;
        try {
            if (stopping) {
                ledger.release(lease);
                return;
            }
            Log.infof("Run %d: started", lease.run());

            executor.execute(job, id);
            Log.infof("Run %d: finished", lease.run());
        } catch (LeaseLostException e) {
            Log.infof("Run %d: given up, as it is no longer this worker's", lease.run());
        } catch (EarlyStopping.StoppedException e) {
            Log.infof("Run %d: stopped. %s", lease.run(), e.getMessage());
        } catch (DivergedException e) {
            ledger.abandon(lease, Runs.State.DIVERGED, String.valueOf(e.getMessage()));
        } catch (BadInputException e) {
            ledger.abandon(lease, Runs.State.FAILED, String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
            Log.errorf(e, "Run %d: failed", lease.run());
            // libtorch's message ends with its cause, after a listing of the script.
            List<String> lines =
                    Throwables.getRootCause(e).toString().strip().lines().toList();
            ledger.fail(lease, lines.get(e instanceof EngineException ? lines.size() - 1 : 0));
        } finally {
            current = null;
        }
    }

    private Workers.Profile describe() {
        Device device = Device.current();
        return new Workers.Profile(
                id,
                HostName.getQualifiedHostName(),
                device.description(),
                device.hasBf16() ? Precision.BF16 : Precision.FP32,
                device.warning().orElse(null),
                config.partition());
    }
}
