package dev.sweepyard.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.Json;
import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.recipe.ValueType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Stream;

/** The sweep file as a JSON Schema, for editors. It knows our spellings of values, and not those of other tools. */
public final class SweepSchema {
    private SweepSchema() {}

    public static ObjectNode generate() {
        ObjectNode schema = (ObjectNode) Json.read(skeleton(), JsonNode.class);
        schema.withObject("/properties/task").set("enum", Json.tree(Tasks.ALL.keySet()));
        schema.withObject("/properties/method")
                .setAll(ValueType.oneOf(SweepFile.Method.class).schema());
        schema.withObject("/properties/priority").setAll(Allowance.PRIORITY.schema());
        schema.withObject("/properties/time_budget").put("pattern", Allowance.DURATION.pattern());
        schema.withObject("/properties/ensemble/properties/method").setAll(EnsembleRule.METHOD.schema());
        schema.withObject("/definitions/distribution").setAll(DistributionParser.NAMES.schema());
        for (TaskDefinition task : Tasks.ALL.values()) {
            ObjectNode parameters =
                    schema.withObject("/definitions/" + task.name()).put("type", "object");
            for (Parameter<?> parameter : task.parameters()) {
                parameters.withObject("/properties").set(parameter.name(), entry(parameter));
                parameter
                        .aliases()
                        .forEach(alias -> parameters
                                .withObject("/properties/" + alias)
                                .put("$ref", "#/definitions/" + task.name() + "/properties/" + parameter.name()));
            }
            // Any other name must be a group.
            parameters
                    .withObject("/additionalProperties")
                    .put("type", "object")
                    .putArray("required")
                    .add("parameters");
            ObjectNode rule = schema.withArray("/allOf").addObject();
            rule.withObject("/if/properties/task").put("const", task.name());
            rule.withObject("/then/properties/metric/properties/name").set("enum", Json.tree(task.objectiveNames()));
            Stream.of("parameters", "trials/items/properties/parameters")
                    .forEach(path ->
                            rule.withObject("/then/properties/" + path).put("$ref", "#/definitions/" + task.name()));
        }
        return schema;
    }

    private static ObjectNode entry(Parameter<?> parameter) {
        ObjectNode value = parameter.type().schema();
        ObjectNode entry = Json.MAPPER.createObjectNode().put("description", parameter.help());
        if (parameter.fallback() != null) {
            entry.set("default", parameter.defaultValue());
        }
        ObjectNode spec = entry.putArray("anyOf").add(value).addObject();
        spec.putArray("allOf").addObject().put("$ref", "#/definitions/spec");
        spec.withObject("/properties").set("value", value);
        spec.withObject("/properties/values").set("items", value);
        return entry;
    }

    private static String skeleton() {
        try {
            return com.google.common.io.Resources.toString(
                    com.google.common.io.Resources.getResource("sweep-schema.json"), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
