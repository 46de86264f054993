package dev.sweepyard.store;

import dev.sweepyard.data.Json;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;

/**
 * Plain SQL in the current transaction, for what entities cannot say: compare-and-set, the database's clock, bulk
 * rows and the views. Rows come back as JSON and so map to records by their column names.
 */
@ApplicationScoped
@Transactional
public class Sql {
    private static final int BATCH = 2048;

    private final Session session;

    Sql(Session session) {
        this.session = session;
    }

    /** The statement may also be an insert, update or delete with {@code returning}. */
    public <T> List<T> list(Class<T> type, String statement, @Nullable Object... arguments) {
        return read("with found as (" + statement + ") select to_json(found) from found", type, arguments);
    }

    public <T> Optional<T> first(Class<T> type, String statement, @Nullable Object... arguments) {
        return list(type, statement, arguments).stream().findFirst();
    }

    /** The values of a statement's only column, which may not be null. */
    public <T> List<T> values(Class<T> type, String statement, @Nullable Object... arguments) {
        return read("with found (value) as (" + statement + ") select to_json(value) from found", type, arguments);
    }

    public <T> Optional<T> value(Class<T> type, String statement, @Nullable Object... arguments) {
        return values(type, statement, arguments).stream().findFirst();
    }

    /** Returns the number of rows changed. */
    public int update(String statement, @Nullable Object... arguments) {
        return with(
                statement, prepared -> bind(prepared, Arrays.asList(arguments)).executeUpdate());
    }

    public void batch(String statement, int rows, IntFunction<List<?>> arguments) {
        with(statement, prepared -> {
            for (int row = 0; row < rows; row++) {
                bind(prepared, arguments.apply(row)).addBatch();
                if ((row + 1) % BATCH == 0 || row == rows - 1) {
                    prepared.executeBatch();
                }
            }
            return rows;
        });
    }

    /** Waits for, and holds until the transaction ends, a lock that all processes share. */
    public void lock(String name) {
        values(Boolean.class, "select true from pg_advisory_xact_lock(hashtextextended(?, 0))", "sweepyard " + name);
    }

    /** Has PostgreSQL end this transaction if the process falls silent in it, so that a frozen one frees its locks. */
    public void abortIfIdleFor(Duration limit) {
        update("set local idle_in_transaction_session_timeout = " + limit.toMillis());
    }

    private <T> List<T> read(String query, Class<T> type, @Nullable Object[] arguments) {
        return with(query, prepared -> {
            List<T> rows = new ArrayList<>();
            try (ResultSet result = bind(prepared, Arrays.asList(arguments)).executeQuery()) {
                while (result.next()) {
                    rows.add(Json.read(result.getString(1), type));
                }
            }
            return rows;
        });
    }

    private <T> T with(String statement, Work<T> work) {
        session.flush();
        return session.doReturningWork(connection -> {
            try (PreparedStatement prepared = connection.prepareStatement(statement)) {
                return work.apply(prepared);
            }
        });
    }

    private static PreparedStatement bind(PreparedStatement prepared, List<?> arguments) throws SQLException {
        for (int i = 0; i < arguments.size(); i++) {
            Object argument = arguments.get(i);
            if (argument instanceof Duration duration) {
                prepared.setObject(i + 1, duration.toMillis() + " milliseconds", Types.OTHER);
            } else if (argument instanceof Enum<?> constant) {
                prepared.setString(i + 1, Json.tree(constant).asText());
            } else if (argument instanceof Record || argument instanceof Map) {
                prepared.setObject(i + 1, Json.write(argument), Types.OTHER);
            } else {
                prepared.setObject(i + 1, argument);
            }
        }
        return prepared;
    }

    private interface Work<T> {
        T apply(PreparedStatement prepared) throws SQLException;
    }
}
