package dev.sweepyard.sweep;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.Column;
import dev.sweepyard.data.Dialect;
import dev.sweepyard.data.Json;
import dev.sweepyard.recipe.DataFormats;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the settings {@code encoding} and {@code columns}, wherever they are given. */
public final class Dialects {
    static final String ENCODING = "encoding";
    static final String COLUMNS = "columns";

    private Dialects() {}

    /** From flags or the parts of a request. The columns are YAML or JSON. */
    public static Dialect ofOptions(String format, @Nullable String encoding, @Nullable String columns) {
        ObjectNode options = Json.MAPPER.createObjectNode().put(ENCODING, encoding);
        options.set(
                COLUMNS, columns == null ? null : SweepSource.options(columns).json());
        return parse(SweepSource.options(options.toString()), Dialect.USUAL, DataFormats.columns(format));
    }

    /** What the section says, over what holds without it. */
    static Dialect parse(Field section, Dialect base, List<Column> known) {
        Map<String, String> columns = new HashMap<>(base.columns());
        section.find(COLUMNS)
                .map(Field::entries)
                .orElse(Map.of())
                .forEach((key, heading) -> columns.put(
                        heading.locate(() -> Column.named(key, known)).name(), heading.name()));
        Charset encoding = section.find(ENCODING)
                .map(field ->
                        field.locate(() -> Dialect.encodingNamed(field.json().asText())))
                .orElse(base.encoding());
        return section.locate(() -> new Dialect(encoding, columns));
    }
}
