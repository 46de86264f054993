package dev.sweepyard.cli;

import dev.sweepyard.data.Dialect;
import dev.sweepyard.data.Json;
import dev.sweepyard.sweep.Dialects;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options that say how a data file is written. */
final class DialectFlags {
    @Option(
            names = "--encoding",
            defaultValue = "utf-8",
            description = "The data's, such as cp949. Default: ${DEFAULT-VALUE}.")
    String encoding;

    @Option(
            names = "--column",
            paramLabel = "OURS=THEIRS",
            description = "The data's heading for a column, as in sentence1=question.")
    Map<String, String> columns = new LinkedHashMap<>();

    Dialect forTask(String task) {
        return Dialects.ofOptions(task, encoding, Json.write(columns));
    }

    String asQuery() {
        return "encoding=" + ApiClient.encode(encoding) + "&columns=" + ApiClient.encode(Json.write(columns));
    }
}
