package dev.sweepyard.store;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.sweepyard.config.Home;
import dev.sweepyard.config.Role;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.BadInputException;
import io.quarkus.logging.Log;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** Users' own SQL. It runs under a login of its own that can read the schema {@code results} and nothing else. */
@ApplicationScoped
public class ReaderAccess {
    private static final int MAX_ROWS = 100_000;
    private static final int TIMEOUT_SECONDS = 60;
    private static final String UNDEFINED_TABLE = "42P01";
    private static final String UNDEFINED_COLUMN = "42703";
    private static final String QUERY_CANCELED = "57014";

    /** How to connect with psql or any other client. */
    public record Login(String host, int port, String database, String user, String password) {}

    /** The answer to a query, with each column's PostgreSQL type and every value in its text form. */
    public record Answer(List<String> columns, List<String> types, List<List<@Nullable String>> rows) {}

    private final Sql sql;
    private final ServerConfig config;
    private final PGSimpleDataSource source = new PGSimpleDataSource();

    ReaderAccess(Sql sql, ServerConfig config, @ConfigProperty(name = "quarkus.datasource.jdbc.url") String url) {
        this.sql = sql;
        this.config = config;
        source.setUrl(url);
        source.setUser(config.readerUser());
        source.setCurrentSchema("results");
        source.setPassword("");
    }

    void grant(@Observes StartupEvent event) {
        if (config.has(Role.COORDINATOR)) {
            try {
                source.setPassword(QuarkusTransaction.requiringNew().call(this::prepareRole));
            } catch (RuntimeException e) {
                Log.warnf(
                        "Read-only SQL is off: the role %s could not be set up (%s). Create it, and set SWEEPYARD_READER_PASSWORD.",
                        config.readerUser(), Throwables.getRootCause(e).getMessage());
            }
        }
    }

    public Login login() {
        return new Login(
                source.getServerNames()[0],
                source.getPortNumbers()[0],
                requireNonNull(source.getDatabaseName()),
                config.readerUser(),
                requireNonNull(source.getPassword()));
    }

    public Answer query(String query) {
        try (Connection connection = source.getConnection()) {
            connection.setReadOnly(true);
            connection.setAutoCommit(false);
            return run(connection, query);
        } catch (SQLException e) {
            throw new IllegalStateException(
                    "The read-only role " + config.readerUser() + " cannot connect: " + e.getMessage(), e);
        }
    }

    private static Answer run(Connection connection, String query) {
        try (Statement statement = connection.createStatement()) {
            // A second statement could end the read-only transaction.
            if (connection
                            .unwrap(BaseConnection.class)
                            .createQuery(query, false, false)
                            .query
                            .getSubqueries()
                    != null) {
                throw new BadInputException("Give one SQL statement at a time.");
            }
            statement.setEscapeProcessing(false);
            statement.setQueryTimeout(TIMEOUT_SECONDS);
            statement.setMaxRows(MAX_ROWS + 1);
            return answer(statement.executeQuery(query));
        } catch (SQLException e) {
            throw new BadInputException(explain(e), e);
        }
    }

    private static String explain(SQLException failure) {
        String advice = switch (String.valueOf(failure.getSQLState())) {
            case UNDEFINED_TABLE, UNDEFINED_COLUMN ->
                "\nThe query `table dictionary` lists the views and their columns.";
            case QUERY_CANCELED -> "\nA query may take " + TIMEOUT_SECONDS + " s here, and any time in psql.";
            default -> "";
        };
        return String.valueOf(failure.getMessage()).replaceFirst("^ERROR: ", "") + advice;
    }

    private static Answer answer(ResultSet result) throws SQLException {
        List<String> columns = new ArrayList<>();
        List<String> types = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            columns.add(result.getMetaData().getColumnLabel(column));
            types.add(result.getMetaData().getColumnTypeName(column));
        }
        List<List<@Nullable String>> rows = new ArrayList<>();
        while (result.next()) {
            List<@Nullable String> row = new ArrayList<>();
            for (int column = 1; column <= columns.size(); column++) {
                row.add(result.getString(column));
            }
            rows.add(row);
        }
        if (rows.size() > MAX_ROWS) {
            throw new BadInputException("The query gives more than " + MAX_ROWS
                    + " rows. Add a limit, or use psql: `sweepyard sql` shows how.");
        }
        return new Answer(columns, types, rows);
    }

    /** Returns the role's password. */
    private String prepareRole() {
        sql.lock("reader role");
        boolean exists = sql.value(Boolean.class, "select true from pg_roles where rolname = ?", config.readerUser())
                .isPresent();
        String password = config.readerPassword().orElseGet(this::ownPassword);
        // A role that exists, and whose password the operator gave, is the operator's.
        if (!exists || config.readerPassword().isEmpty()) {
            execute((exists ? "alter" : "create") + " role %1$I login password %2$L", password);
        }
        execute("grant usage on schema results to %1$I", "");
        execute("grant select on all tables in schema results to %1$I", "");
        return password;
    }

    private String ownPassword() {
        sql.update("insert into secret values ('reader', ?) on conflict do nothing", Home.newSecret());
        return sql.value(String.class, "select value from secret where name = 'reader'")
                .orElseThrow();
    }

    /** These statements take no parameters, so the server's format() does the quoting. */
    private void execute(String template, String password) {
        sql.update(
                sql.value(String.class, "select format(?, ?::text, ?::text)", template, config.readerUser(), password)
                        .orElseThrow());
    }
}
