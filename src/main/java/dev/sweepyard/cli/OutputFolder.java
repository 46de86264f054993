package dev.sweepyard.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --out} option. */
final class OutputFolder {
    @Option(names = "--out", paramLabel = "DIR", description = "Write predictions.csv and summary.json to this folder.")
    @Nullable
    Path folder;

    /** Called before any long work, so that a bad folder shows at once. */
    void prepare() {
        if (folder != null) {
            create(folder);
        }
    }

    static Path create(Path folder) {
        try {
            Files.createDirectories(folder);
            return folder;
        } catch (IOException e) {
            throw new BadInputException(
                    "--out " + folder + " is a file, or cannot be created. Give a folder that you can write to.", e);
        }
    }

    /** The predictions are those at the given API path, if there are any yet. */
    void write(ApiClient api, String summary, Optional<String> predictionsPath) throws IOException {
        if (folder == null) {
            return;
        }
        prepare();
        Files.writeString(
                folder.resolve("summary.json"),
                Json.read(summary, JsonNode.class).toPrettyString() + "\n");
        if (predictionsPath.isPresent()) {
            Files.writeString(folder.resolve("predictions.csv"), api.get(predictionsPath.get()));
            Terminal.note("Wrote summary.json and predictions.csv to " + folder + ".");
        } else {
            // An earlier sweep's would pass for this one's.
            Files.deleteIfExists(folder.resolve("predictions.csv"));
            Terminal.note("Wrote summary.json to " + folder + ". There is no ensemble, and so no predictions.csv.");
        }
    }
}
