package dev.sweepyard.cli;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.data.Json;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.store.Summaries.Receipt;
import dev.sweepyard.sweep.DataFiles;
import dev.sweepyard.sweep.SweepData;
import dev.sweepyard.sweep.SweepFile;
import dev.sweepyard.sweep.SweepSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A sweep file on this machine, with the data files that it names.
 *
 * @param data empty if some of it is on the server
 */
record LocalSweep(SweepSource source, SweepFile file, Optional<SweepData> data, Path folder, Map<String, Path> parts) {
    /** Reads the data too, so that a mistake in it shows before any server starts. */
    static LocalSweep read(Path path, SweepFlags flags) {
        SweepSource source =
                new SweepSource(TextFile.read(path, path.toString(), SweepFile.MAX_BYTES), flags.overrides());
        SweepFile file = SweepFile.parse(source);
        Map<String, Path> parts = new LinkedHashMap<>(Map.of("sweep", path));
        Map<DataFiles.Role, SweepData.Input> inputs = new TreeMap<>();
        file.data().sources().forEach((role, field) -> {
            if (DataFiles.uploadedId(field).isEmpty()) {
                Path data = path.resolveSibling(field.json().asText());
                if (!Files.isRegularFile(data)) {
                    throw field.error("there is no file " + data + "."
                            + (field.isOption() ? "" : " Paths are relative to the sweep file."));
                }
                inputs.put(
                        role,
                        new SweepData.Input(
                                data.toString(), file.data().read(file.task(), role, data, data.toString())));
                parts.put(role.key(), data);
            }
        });
        Optional<SweepData> data = inputs.size() < file.data().sources().size()
                ? Optional.empty()
                : Optional.of(new SweepData(file, (role, field) -> requireNonNull(inputs.get(role))));
        return new LocalSweep(source, file, data, folderOf(path), parts);
    }

    static Path folderOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }

    static void announce(String verb, Receipt receipt) {
        Integer trials = receipt.plannedTrials();
        receipt.notices().forEach(notice -> Terminal.note("notice: " + notice));
        Terminal.note("%s sweep %d (%s), with %s."
                .formatted(
                        verb,
                        receipt.id(),
                        receipt.name(),
                        trials == null
                                ? "no cap on its trials"
                                : "up to " + trials + (trials == 1 ? " trial" : " trials")));
    }

    Receipt submit(ApiClient api, boolean resume, Map<String, String> headers) throws IOException {
        Receipt receipt = Json.read(
                api.upload(
                        "POST",
                        "sweeps?resume=" + resume + "&base=" + ApiClient.encode(folder),
                        parts,
                        source.overrides(),
                        headers),
                Receipt.class);
        announce(receipt.resumed() ? "Carrying on with" : "Submitted", receipt);
        return receipt;
    }
}
