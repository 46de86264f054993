package dev.sweepyard.sweep;

import dev.sweepyard.data.TextFile;
import java.util.List;
import java.util.stream.Stream;

/** A request for a named ensemble: the keys of a sweep file's {@code ensemble}, a name, and the sweeps to draw on. */
public record EnsembleOrder(String name, List<String> sweeps, EnsembleRule rule) {
    public static EnsembleOrder parse(TextFile request) {
        Field root = YamlReader.read(request);
        root.allowOnly(Stream.concat(Stream.of("name", "sweeps"), EnsembleRule.KEYS.stream())
                .toList());
        EnsembleRule rule = EnsembleRule.parse(root);
        List<String> sweeps = root.find("sweeps").map(Field::items).orElse(List.of()).stream()
                .map(Field::name)
                .toList();
        if (sweeps.isEmpty() && rule.members().isEmpty()) {
            throw root.error("name the 'sweeps' whose best trials to take, or the 'members' by their trial ids.");
        }
        if (root.get("name").name().matches("\\d+")) {
            throw root.get("name").error("a number would be taken for an id. Put a letter in it.");
        }
        return new EnsembleOrder(SweepFile.checkedName(root.get("name")), sweeps, rule);
    }
}
