package dev.sweepyard.serving;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.recipe.Submission;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The {@code sweepyard.json} of an exported folder. */
record Manifest(int format, Submission submission, List<Member> members) {
    static final int FORMAT = 1;

    /** The folder is relative to the manifest's. */
    record Member(String folder, double weight, TrainedRun.Description run) {}

    static Manifest read(Path folder) {
        Path file = folder.resolve(ModelFiles.MANIFEST);
        try {
            JsonNode json = Json.MAPPER.readTree(file.toFile());
            if (json.path("format").asInt() != FORMAT) {
                throw new BadInputException(file + " has the format '"
                        + json.path("format").asText() + "', and this version of Sweepyard reads " + FORMAT + ".");
            }
            return Json.MAPPER.treeToValue(json, Manifest.class);
        } catch (IOException e) {
            throw new BadInputException(file + " is damaged. Export it again.", e);
        }
    }

    void write(Path folder) throws IOException {
        Json.MAPPER
                .writerWithDefaultPrettyPrinter()
                .writeValue(folder.resolve(ModelFiles.MANIFEST).toFile(), this);
    }
}
