package dev.sweepyard.coordinator;

import dev.sweepyard.artifact.Collector;
import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Outbox;
import dev.sweepyard.store.Conflict;
import dev.sweepyard.store.Deletions;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Sweep;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** What users do to a submitted sweep, which they name by its id or its name. Asking twice is as asking once. */
@ApplicationScoped
public class Lifecycle {
    private final DispatchLock lock;
    private final Endings endings;
    private final Runs runs;
    private final Deletions deletions;
    private final Collector collector;
    private final Outbox outbox;

    Lifecycle(DispatchLock lock, Endings endings, Runs runs, Deletions deletions, Collector collector, Outbox outbox) {
        this.lock = lock;
        this.endings = endings;
        this.runs = runs;
        this.deletions = deletions;
        this.collector = collector;
        this.outbox = outbox;
    }

    public void pause(String reference) {
        change(reference, sweep -> {
            if (!sweep.isActive()) {
                throw new Conflict("Sweep " + sweep.id + " has no trials left to hold back.");
            }
            sweep.state = Sweep.PAUSED;
        });
    }

    /** Goes on after a pause, and after a stop, a cancellation or a failed start too. */
    public void resume(String reference) {
        change(reference, sweep -> {
            if (sweep.ending != null) {
                sweep.forgivenTrials = Sweep.FAILED.equals(sweep.ending) ? sweep.trialCount : sweep.forgivenTrials;
                sweep.reopenSearch();
                runs.requeueCancelled(sweep);
            } else if (!sweep.isActive()) {
                throw new Conflict("Sweep " + sweep.id + " has come to its end. "
                        + Objects.toString(sweep.endReason, "") + " `sweepyard update` can extend it.");
            }
            sweep.state = Sweep.RUNNING;
        });
    }

    public void stop(String reference) {
        change(reference, sweep -> {
            if (sweep.isActive() && sweep.ending == null) {
                sweep.state = Sweep.RUNNING;
                endings.windDown(sweep, Sweep.STOPPED, "It was stopped.");
            }
        });
    }

    public void cancel(String reference) {
        change(reference, sweep -> {
            if (sweep.isActive()) {
                endings.abort(sweep, Sweep.CANCELLED, "It was cancelled.");
            }
        });
    }

    public void retry(String reference) {
        change(reference, sweep -> {
            if (runs.requeueFailed(sweep.id) == 0) {
                throw new Conflict("Sweep " + sweep.id + " has no failed trial that another try could mend.");
            }
            sweep.reactivate();
            if (Sweep.FAILED.equals(sweep.ending)) {
                sweep.reopenSearch();
                runs.requeueCancelled(sweep);
            }
        });
    }

    public void delete(String reference, boolean withEnsembles) {
        lock.run(() -> {
            Sweep sweep = Sweep.named(reference).locked();
            if (sweep.isActive()) {
                throw new Conflict("Sweep " + sweep.id + " is " + sweep.state + ". Cancel it first.");
            }
            List<Long> dependants = deletions.builtOn(sweep.id);
            if (!dependants.isEmpty()) {
                throw new Conflict("Runs of sweep " + sweep.id + " are the model of the sweeps " + dependants
                        + ". Delete those first.");
            }
            List<String> ensembles = deletions.namedEnsembles(sweep.id);
            if (!ensembles.isEmpty() && !withEnsembles) {
                throw new Conflict("These ensembles draw on sweep " + sweep.id + ": " + String.join(", ", ensembles)
                        + ". --with-ensembles, or ?with_ensembles=true, deletes them too.");
            }
            deletions.delete(sweep.id);
        });
        collector.collect();
    }

    private void change(String reference, Consumer<Sweep> change) {
        lock.run(() -> {
            Sweep sweep = Sweep.named(reference).locked();
            change.accept(sweep);
            endings.handOverIfDone(sweep);
            outbox.announce(Event.SWEEP_CHANGED);
        });
    }
}
