package dev.sweepyard.store;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Waits out a database that is restarting or out of reach. */
public final class Outages {
    private static final Duration PAUSE = Duration.ofMillis(500);
    /** SQL states: no connection, a server that is going or coming, an idle transaction that was ended, a deadlock. */
    private static final Pattern PASSING = Pattern.compile("08...|57P0.|25P03|40P01");

    private Outages() {}

    /** The work must be safe to repeat, as a commit can succeed unheard. The check throws to give up. */
    public static void outlast(Runnable work, Runnable check) {
        while (true) {
            try {
                work.run();
                return;
            } catch (RuntimeException e) {
                if (!isPassing(e)) {
                    throw e;
                }
            }
            Uninterruptibles.sleepUninterruptibly(PAUSE);
            check.run();
        }
    }

    /** The pool's own failures have no state, and a failed commit has its cause among the suppressed. */
    private static boolean isPassing(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> (cause instanceof SQLException sql
                                && (sql.getSQLState() == null
                                        || PASSING.matcher(sql.getSQLState()).matches()))
                        || cause instanceof javax.transaction.xa.XAException
                        || cause instanceof jakarta.transaction.HeuristicMixedException
                        || Arrays.stream(cause.getSuppressed()).anyMatch(Outages::isPassing));
    }
}
