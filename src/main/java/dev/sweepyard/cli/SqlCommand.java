package dev.sweepyard.cli;

import dev.sweepyard.data.Json;
import dev.sweepyard.store.ReaderAccess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "sql",
        description = "Run a read-only query on the schema 'results'. With no query, show how to connect with psql.")
final class SqlCommand implements Callable<Integer> {
    @Parameters(paramLabel = "QUERY", arity = "0..1", description = "One SQL statement.")
    @Nullable
    String query;

    @Override
    public Integer call() throws IOException {
        if (query == null) {
            ReaderAccess.Login login = ApiClient.connect().get("sql", ReaderAccess.Login.class);
            // The password goes in the environment, which other users cannot list as they can arguments.
            Terminal.print("PGPASSWORD=%s PGOPTIONS=--search_path=results psql -h %s -p %d -U %s %s"
                    .formatted(
                            quoted(login.password()),
                            quoted(login.host()),
                            login.port(),
                            quoted(login.user()),
                            quoted(login.database())));
            return 0;
        }
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            ReaderAccess.Answer answer =
                    Json.read(server.client().send("POST", "sql", "text/plain", query), ReaderAccess.Answer.class);
            List<List<String>> lines = new ArrayList<>(List.of(answer.columns()));
            answer.rows()
                    .forEach(row -> lines.add(row.stream()
                            .map(value -> Objects.toString(value, ""))
                            .toList()));
            Terminal.table(lines);
        }
        return 0;
    }

    private static String quoted(String word) {
        return word.matches("[\\w.-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
