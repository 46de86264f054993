package dev.sweepyard.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.CsvText;
import dev.sweepyard.data.Json;
import dev.sweepyard.store.ReaderAccess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sql",
        description = "Run a read-only query on the schema 'results'. With no query, show how to connect with psql.")
final class SqlCommand implements Callable<Integer> {
    /** Without it, Excel reads a file in the system's code page and garbles Hangul. */
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    @Parameters(
            paramLabel = "QUERY",
            arity = "0..1",
            description =
                    "One SQL statement, or - to read it from standard input. `table dictionary` explains the views.")
    @Nullable
    String query;

    @Option(names = "--csv", description = "Print the rows as CSV.")
    boolean csv;

    @Option(names = "--out", paramLabel = "FILE", description = "Write the rows to a CSV file for spreadsheets.")
    @Nullable
    Path out;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        if (csv || out != null) {
            if (format.json) {
                throw new BadInputException("--csv and --out write CSV, so they do not go with --json.");
            } else if (query == null) {
                throw new BadInputException("Give the query whose rows the CSV should hold.");
            }
        }
        if (query == null) {
            ReaderAccess.Login login = ApiClient.connect().get("sql", ReaderAccess.Login.class);
            format.print(login, () -> Terminal.print(psql(login)));
            return 0;
        }
        String statement = query.equals("-") ? new String(System.in.readAllBytes(), UTF_8) : query;
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            show(new QueryRows(Json.read(
                    server.client()
                            .send("POST", "sql", "text/plain", statement.replaceFirst("^" + BYTE_ORDER_MARK, "")),
                    ReaderAccess.Answer.class)));
        }
        return 0;
    }

    private void show(QueryRows rows) throws IOException {
        if (out != null) {
            Files.writeString(out, BYTE_ORDER_MARK + CsvText.FOR_SPREADSHEETS.write(rows.lines()));
            Terminal.note("Wrote " + out + ".");
        } else if (csv) {
            Terminal.data(CsvText.FOR_SPREADSHEETS.write(rows.lines()));
        } else if (format.json) {
            Terminal.json(rows.objects());
        } else {
            Terminal.table(rows.lines());
        }
    }

    /** The password goes in the environment, which other users cannot list as they can arguments. */
    private static String psql(ReaderAccess.Login login) {
        return "PGPASSWORD=%s PGOPTIONS=--search_path=results psql -h %s -p %d -U %s %s"
                .formatted(
                        quoted(login.password()),
                        quoted(login.host()),
                        login.port(),
                        quoted(login.user()),
                        quoted(login.database()));
    }

    private static String quoted(String word) {
        return word.matches("[\\w.-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
