package dev.sweepyard.coordinator;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.messaging.Event;
import dev.sweepyard.messaging.Outbox;
import dev.sweepyard.store.Conflict;
import dev.sweepyard.store.Leases;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Sql;
import dev.sweepyard.store.Summaries.Receipt;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.store.Trial;
import dev.sweepyard.sweep.Allowance;
import dev.sweepyard.sweep.Point;
import dev.sweepyard.sweep.SweepFile;
import dev.sweepyard.sweep.SweepSource;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.enterprise.context.ApplicationScoped;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** Changes a submitted sweep. Its trials stay, and a sweep that had ended goes on. */
@ApplicationScoped
public class Revisions {
    private static final List<String> FIXED = List.of("task", "data");

    private static final List<String> SPACE = List.of("method", "parameters", "trials", "rename", "ignore", "seed");
    private static final List<String> LIMITS = List.of("run_cap", "time_budget", "metric");

    private final DispatchLock lock;
    private final Leases leases;
    private final Vetting vetting;
    private final Runs runs;
    private final Sql sql;
    private final Outbox outbox;

    Revisions(DispatchLock lock, Vetting vetting, Runs runs, Leases leases, Sql sql, Outbox outbox) {
        this.leases = leases;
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
            if (!written.agreesWith(old, List.of("name"))) {
                sweep.name = file.name();
            }
            List<String> notices = new ArrayList<>(passed.notices());
            if (newFile.isPresent()) {
                sweep.fingerprint = sweep.contentFingerprint(file);
                old.overrides()
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .filter(key -> !written.overrides().has(key))
                        .forEach(key -> notices.add(
                                "The new file also replaces what an earlier flag or request said of " + key + "."));
            }
            boolean hadEnded = !sweep.isActive();
            boolean searching = follow(sweep, file, keys -> !written.agreesWith(old, keys));
            if (hadEnded && searching) {
                notices.add("The sweep had ended, and goes on.");
            }
            outbox.announce(Event.SWEEP_CHANGED);
            return new Receipt(sweep.id, sweep.name, sweep.plannedTrials, hadEnded && searching, notices);
        });
    }

    /** Does what the changed keys call for, and returns whether that reopened the search. */
    private boolean follow(Sweep sweep, SweepFile file, Predicate<List<String>> changed) {
        boolean newSpace = changed.test(SPACE);
        if (newSpace) {
            sweep.spaceRevision = sweep.revision;
            sweep.nextPoint = 0;
            leases.cancel(runs.openOfUnstartedTrials(sweep.id));
        }
        Integer planned = sweep.plannedTrials;
        if (planned != null && sweep.spaceRevision > 1) {
            long earlier = Trial.count("sweepId = ?1 and revision < ?2", sweep.id, sweep.spaceRevision);
            sweep.plannedTrials = (int) Math.min(
                    planned + earlier,
                    Objects.requireNonNullElse(file.allowance().runCap(), Allowance.MAX_TRIALS));
        }
        if (newSpace || changed.test(LIMITS)) {
            sweep.forgivenTrials = sweep.trialCount;
            sweep.reopenSearch();
            runs.requeueCancelled(sweep);
            return true;
        }
        if (changed.test(List.of("ensemble"))) {
            sweep.reactivate();
        }
        return false;
    }

    private static void checkPickedNames(Sweep sweep, SweepFile file) {
        for (Point point : file.picked()) {
            if (Trial.count(
                            "sweepId = ?1 and name = ?2 and fingerprint <> ?3",
                            sweep.id,
                            point.name(),
                            TrialPlanner.fingerprint(sweep, file.task(), point))
                    > 0) {
                throw new BadInputException("The trial '" + point.name()
                        + "' exists with other settings. Give the changed one a new name.");
            }
        }
    }
}
