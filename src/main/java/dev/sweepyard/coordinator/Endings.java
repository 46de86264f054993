package dev.sweepyard.coordinator;

import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Outbox;
import dev.sweepyard.store.Leases;
import dev.sweepyard.store.Retention;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Standings;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.sweep.Allowance;
import dev.sweepyard.sweep.SweepFile;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends searches, for each of the reasons that there are, and hands sweeps with nothing left to run to the reducer. */
@ApplicationScoped
class Endings {
    private static final int FAILURES = 5;
    /** More, as a search may well begin among rates that are too high. */
    private static final int DIVERGENCES = 20;

    private final Runs runs;
    private final Leases leases;
    private final Standings standings;
    private final Retention retention;
    private final Outbox outbox;

    Endings(Runs runs, Leases leases, Standings standings, Retention retention, Outbox outbox) {
        this.retention = retention;
        this.runs = runs;
        this.leases = leases;
        this.standings = standings;
        this.outbox = outbox;
    }

    void endSearchIfDue(Sweep sweep, SweepFile file) {
        if (sweep.ending != null) {
            return;
        }
        Double target = file.metric().target();
        Duration budget = file.allowance().timeBudget();
        Optional<String> failure = standings
                .failureOfFirst(sweep, FAILURES, "failed")
                .map(error -> FAILURES + " trials all failed, so it stopped. The first: " + error)
                .or(() -> standings
                        .failureOfFirst(sweep, DIVERGENCES, "failed", "diverged")
                        .map(error ->
                                DIVERGENCES + " trials all diverged or failed, so it stopped. The first: " + error));
        Optional<Standings.Scored> reached = target == null
                ? Optional.empty()
                : standings.best(sweep).filter(best -> !sweep.goal().improves(target, best.score()));
        if (failure.isPresent()) {
            windDown(sweep, Sweep.FAILED, "Its first " + failure.get());
        } else if (reached.isPresent()) {
            windDown(sweep, null, "Trial " + reached.get().trial() + " reached the target.");
        } else if (budget != null && standings.busyTime(sweep.id).compareTo(budget) >= 0) {
            windDown(sweep, null, "The time budget is spent.");
        } else {
            endSearchIfComplete(sweep, file);
        }
    }

    static void endSearchIfComplete(Sweep sweep, SweepFile file) {
        if (!sweep.searchEnded
                && sweep.trialCount
                        >= Objects.requireNonNullElse(file.allowance().runCap(), Allowance.MAX_TRIALS)) {
            sweep.endSearch("run_cap is reached.");
        } else if (!sweep.searchEnded
                && file.method() == null
                && sweep.nextPoint >= file.picked().size()) {
            sweep.endSearch(TrialPlanner.EXHAUSTED);
        }
    }

    /** Trials that have begun go on to their end, and no other begins. */
    void windDown(Sweep sweep, @Nullable String ending, String reason) {
        sweep.ending = ending;
        sweep.endSearch(reason);
        leases.cancel(runs.openOfUnstartedTrials(sweep.id));
    }

    /** Ends all open trials now. */
    void abort(Sweep sweep, String ending, String reason) {
        windDown(sweep, ending, reason);
        leases.cancel(runs.open(sweep.id));
    }

    void handOverIfDone(Sweep sweep) {
        if (sweep.isActive()
                && sweep.searchEnded
                && runs.open(sweep.id).isEmpty()
                && (sweep.ending != null || retention.queueRestores(sweep.id) == 0)) {
            sweep.state = Sweep.REDUCING;
            outbox.announce(Event.TRIALS_ENDED);
        }
    }
}
