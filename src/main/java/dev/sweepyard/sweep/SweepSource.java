package dev.sweepyard.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.TextFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A sweep file with what flags or later changes say over it. It is parsed once. */
public final class SweepSource {
    private static final String WRAPPER = "sweep_config";
    private static final Set<String> MERGED = Set.of("data", "parameters", "rename", "metric");

    private final TextFile file;
    private final ObjectNode overrides;
    private final Supplier<Field> root = Suppliers.memoize(this::parse);
    // Through text, so that equal numbers are equal nodes.
    private final Supplier<JsonNode> values =
            Suppliers.memoize(() -> Json.read(root().json().toString(), JsonNode.class));

    /** The overrides are top-level keys. They replace the file's, except that those with entries merge entry by entry. */
    public SweepSource(TextFile file, ObjectNode overrides) {
        this.file = file;
        this.overrides = overrides;
    }

    public TextFile file() {
        return file;
    }

    public ObjectNode overrides() {
        return overrides;
    }

    public static SweepSource of(TextFile file) {
        return new SweepSource(file, Json.MAPPER.createObjectNode());
    }

    /** The text is YAML or JSON. */
    public SweepSource with(String more) {
        return new SweepSource(file, (ObjectNode)
                merge(options(overrides.toString()), options(more)).json());
    }

    public boolean agreesWith(SweepSource other, List<String> keys) {
        return keys.stream()
                .allMatch(
                        key -> values.get().path(key).equals(other.values.get().path(key)));
    }

    Field root() {
        return root.get();
    }

    private Field parse() {
        Field written = YamlReader.read(file);
        Map<String, Field> outer = new LinkedHashMap<>(written.entries());
        Field wrapped = outer.remove(WRAPPER);
        return merge(
                wrapped == null ? written : merge(wrapped, written.withEntries(outer)), options(overrides.toString()));
    }

    static Field options(String text) {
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
