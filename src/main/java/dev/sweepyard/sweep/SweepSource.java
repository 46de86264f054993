package dev.sweepyard.sweep;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.TextFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A sweep file with what flags or later changes say over it.
 *
 * @param overrides top-level keys. They replace the file's, except that those with entries merge entry by entry
 */
public record SweepSource(TextFile file, ObjectNode overrides) {
    private static final String WRAPPER = "sweep_config";
    private static final Set<String> MERGED = Set.of("data", "parameters", "rename", "metric");

    public static SweepSource of(TextFile file) {
        return new SweepSource(file, Json.MAPPER.createObjectNode());
    }

    /** The text is YAML or JSON. */
    public SweepSource with(String more) {
        return new SweepSource(file, (ObjectNode)
                merge(options(overrides.toString()), options(more)).json());
    }

    public boolean agreesWith(SweepSource other, List<String> keys) {
        return keys().retain(keys).equals(other.keys().retain(keys));
    }

    /** Through text, so that equal numbers are equal nodes. */
    private ObjectNode keys() {
        return Json.read(root().json().toString(), ObjectNode.class);
    }

    Field root() {
        Field root = YamlReader.read(file);
        Map<String, Field> outer = new LinkedHashMap<>(root.entries());
        Field wrapped = outer.remove(WRAPPER);
        return merge(wrapped == null ? root : merge(wrapped, root.withEntries(outer)), options(overrides.toString()));
    }

    private static Field options(String text) {
        return YamlReader.read(TextFile.of(Field.OPTIONS, text.isBlank() ? "{}" : text));
    }

    private static Field merge(Field base, Field over) {
        Map<String, Field> entries = new LinkedHashMap<>(base.entries());
        over.entries()
                .forEach((key, field) -> entries.merge(key, field, (old, fresh) -> {
                    if (!MERGED.contains(key)
                            || !old.json().isObject()
                            || !fresh.json().isObject()) {
                        return fresh;
                    }
                    Map<String, Field> inner = new LinkedHashMap<>(old.entries());
                    inner.putAll(fresh.entries());
                    return old.withEntries(inner);
                }));
        return base.withEntries(entries);
    }
}
