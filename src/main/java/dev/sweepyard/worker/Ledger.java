package dev.sweepyard.worker;

import dev.sweepyard.data.Json;
import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Outbox;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.store.Lease;
import dev.sweepyard.store.LeaseLostException;
import dev.sweepyard.store.Leases;
import dev.sweepyard.store.Predictions;
import dev.sweepyard.store.Predictions.Split;
import dev.sweepyard.store.RunLog;
import dev.sweepyard.store.Rungs;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Stages;
import dev.sweepyard.store.Workers;
import dev.sweepyard.train.StageResult;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A worker's changes of state, each in one transaction with the event that tells of it. */
@ApplicationScoped
class Ledger {
    private final Leases leases;
    private final Runs runs;
    private final Stages stages;
    private final Predictions predictions;
    private final Workers workers;
    private final Rungs rungs;
    private final RunLog log;
    private final Outbox outbox;

    Ledger(
            Leases leases,
            Runs runs,
            Stages stages,
            Predictions predictions,
            Workers workers,
            Rungs rungs,
            RunLog log,
            Outbox outbox) {
        this.log = log;
        this.leases = leases;
        this.runs = runs;
        this.stages = stages;
        this.predictions = predictions;
        this.workers = workers;
        this.rungs = rungs;
        this.outbox = outbox;
    }

    void join(Workers.Profile worker) {
        record(Event.WORKER_JOINED, () -> workers.advertise(worker));
    }

    void finishStage(Lease lease, Stages.Finished stage, StageResult result, Splits splits) {
        record(Event.STAGE_FINISHED, () -> {
            if (stages.finish(
                    lease,
                    stage,
                    result.step(),
                    result.throughput().examples(),
                    result.throughput().seconds())) {
                predictions.saveForStage(stage.id(), splits, Split.VALIDATION, result.validation());
                predictions.saveForStage(stage.id(), splits, Split.TEST, result.test());
            }
        });
    }

    void finish(Lease lease, int bestStage, Map<String, Double> metrics) {
        end(lease, Leases.Ending.FINISHED, null, () -> runs.finish(lease.run(), bestStage, metrics));
    }

    /** Ends a run early, and returns true, unless its trial is one that must go on. */
    boolean stop(Lease lease, String reason, Map<String, Double> metrics) {
        return QuarkusTransaction.requiringNew().call(() -> {
            leases.fence(lease);
            boolean allowed = rungs.mayStop(lease.run());
            if (allowed) {
                leases.end(lease, Leases.Ending.FINISHED, null);
                runs.stop(lease.run(), reason, metrics);
                log.write(lease.run(), lease.attempt(), "stopped: " + reason);
                outbox.announce(Event.ATTEMPT_ENDED);
            }
            return allowed;
        });
    }

    /** For a cause that another try would meet again. */
    void abandon(Lease lease, Runs.State state, String error) {

        end(lease, Leases.Ending.FAILED, error, () -> runs.end(lease.run(), state, error));
    }

    void fail(Lease lease, String error) {
        end(lease, Leases.Ending.FAILED, error, () -> runs.retryOrFail(lease.run(), error));
    }

    void release(Lease lease) {
        end(lease, Leases.Ending.RELEASED, null, () -> runs.requeue(lease.run()));
    }

    private void end(Lease lease, Leases.Ending ending, @Nullable String error, Runnable outcome) {
        try {
            record(Event.ATTEMPT_ENDED, () -> {
                leases.end(lease, ending, error);
                outcome.run();
                log.write(
                        lease.run(), lease.attempt(), Json.tree(ending).asText() + (error == null ? "" : ": " + error));
            });
        } catch (LeaseLostException e) {
            log.write(lease.run(), lease.attempt(), "its outcome is no longer this worker's to record");
        }
    }

    private void record(Event event, Runnable change) {
        QuarkusTransaction.requiringNew().run(() -> {
            change.run();
            outbox.announce(event);
        });
    }
}
