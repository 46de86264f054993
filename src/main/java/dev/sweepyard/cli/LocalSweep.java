package dev.sweepyard.cli;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.data.Json;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.store.Summaries.Receipt;
import dev.sweepyard.sweep.DataFiles;
import dev.sweepyard.sweep.SweepFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** A sweep file on this machine, with the data files that it names. */
record LocalSweep(Path folder, Map<String, Path> parts) {
    /** Reads the data too, so that a mistake in it shows before any server starts. */
    static LocalSweep read(Path path) {
        SweepFile file = SweepFile.parse(TextFile.read(path, path.toString(), SweepFile.MAX_BYTES));
        Map<String, Path> parts = new LinkedHashMap<>(Map.of("sweep", path));
        file.data().sources().forEach((role, source) -> {
            if (DataFiles.uploadedId(source).isEmpty()) {
                Path data = path.resolveSibling(source.json().asText());
                if (!Files.isRegularFile(data)) {
                    throw source.error("there is no file " + data + ". Paths are relative to the sweep file.");
                }
                role.check(data.toString(), DataFormats.read(role.format(file.task()), TextFile.read(data)));
                parts.put(role.key(), data);
            }
        });
        return new LocalSweep(requireNonNull(path.toAbsolutePath().getParent()), parts);
    }

    Receipt submit(ApiClient api, boolean resume) throws IOException {
        Receipt receipt = Json.read(
                api.upload("sweeps?resume=" + resume + "&base=" + ApiClient.encode(folder), parts), Receipt.class);
        receipt.notices().forEach(notice -> Terminal.note("notice: " + notice));
        Terminal.note("%s sweep %d (%s), with up to %d trial%s."
                .formatted(
                        receipt.resumed() ? "Carrying on with" : "Submitted",
                        receipt.id(),
                        receipt.name(),
                        receipt.plannedTrials(),
                        receipt.plannedTrials() == 1 ? "" : "s"));
        return receipt;
    }
}
