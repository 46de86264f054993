package dev.sweepyard.coordinator;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Outbox;
import dev.sweepyard.store.Conflict;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Sql;
import dev.sweepyard.store.Summaries.Receipt;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.store.Trial;
import dev.sweepyard.sweep.Point;
import dev.sweepyard.sweep.SweepFile;
import dev.sweepyard.sweep.SweepSource;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.enterprise.context.ApplicationScoped;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Changes a submitted sweep. Its trials stay, and a sweep that had ended goes on. */
@ApplicationScoped
public class Revisions {
    private static final List<String> FIXED = List.of("task", "data");

    private final DispatchLock lock;
    private final Vetting vetting;
    private final Runs runs;
    private final Sql sql;
    private final Outbox outbox;

    Revisions(DispatchLock lock, Vetting vetting, Runs runs, Sql sql, Outbox outbox) {
        this.lock = lock;
        this.vetting = vetting;
        this.runs = runs;
        this.sql = sql;
        this.outbox = outbox;
    }

    /** A new file replaces the earlier overrides too, but for those of the task and the data. */
    public Receipt revise(String reference, Optional<TextFile> newFile, String overrides, Optional<Path> base) {
        Sweep before = QuarkusTransaction.requiringNew().call(() -> Sweep.named(reference));
        SweepSource old = before.written();
        SweepSource written = newFile.map(
                        text -> new SweepSource(text, old.overrides().deepCopy().retain(FIXED)))
                .orElse(old)
                .with(overrides);
        SweepFile file = SweepFile.parse(written);
        if (!written.agreesWith(old, FIXED) || !file.metric().name().equals(before.metric)) {
            throw new BadInputException(
                    "A sweep's task, data and metric cannot change, as its scores would no longer compare. Submit a new sweep.");
        }
        Vetting.Passed passed = vetting.check(file, base, before.pinnedModels());
        return lock.call(() -> {
            Sweep sweep = Sweep.named(String.valueOf(before.id)).locked();
            if (sweep.revision != before.revision) {
                throw new Conflict(
                        "Sweep " + sweep.id + " was changed by someone else just now. Look at it, and try again.");
            }
            sql.update(
                    "insert into sweep_revision select id, revision, source, overrides from sweep where id = ?",
                    sweep.id);
            boolean sameStart = written.agreesWith(old, List.of("warm_start"));
            sweep.revise(
                    written,
                    file,
                    passed.models(),
                    sameStart ? sweep.earlierSweeps() : Vetting.earlierSweeps(file, sweep.dataPlan()));
            checkPickedNames(sweep, file);
            if (newFile.isPresent()) {
                sweep.fingerprint = sweep.contentFingerprint(file);
            }
            if (!written.agreesWith(old, List.of("method", "parameters", "trials", "rename", "ignore", "seed"))) {
                sweep.spaceRevision = sweep.revision;
                sweep.nextPoint = 0;
            }
            // A change of its share of the workers is no wish to undo a stop.
            if (!written.agreesOutside(old, List.of("priority", "parallelism"))) {
                sweep.forgivenTrials = sweep.trialCount;
                sweep.reopenSearch();
                runs.requeueCancelled(sweep.id);
            }
            outbox.announce(Event.SWEEP_CHANGED);
            return new Receipt(sweep.id, sweep.name, sweep.plannedTrials, true, passed.notices());
        });
    }

    private static void checkPickedNames(Sweep sweep, SweepFile file) {
        for (Point point : file.picked()) {
            if (Trial.count("sweepId = ?1 and name = ?2", sweep.id, point.name()) > 0
                    && !TrialPlanner.hasTrial(sweep, file.task(), point)) {
                throw new BadInputException("The trial '" + point.name()
                        + "' exists with other settings. Give the changed one a new name.");
            }
        }
    }
}
