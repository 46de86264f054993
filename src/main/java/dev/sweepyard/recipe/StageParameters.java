package dev.sweepyard.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A task's {@code loss} and {@code stages}. A stage is a few settings that replace the trial's while it lasts. */
public record StageParameters(Parameter<String> loss, Parameter<List<Settings>> stages) {
    private static final int MAX_STAGES = 16;

    static StageParameters of(ValueType<String> losses, String defaultLoss, String lossHelp) {
        Parameter<String> loss = Parameter.of("loss", losses, defaultLoss, lossHelp)
                .alias("loss_func", "loss_function", "loss_fn", "criterion");
        ObjectNode schema = ValueType.schemaOf("object").put("additionalProperties", false);
        overridable(loss)
                .forEach(parameter -> schema.withObject("/properties")
                        .set(parameter.name(), parameter.type().schema()));
        ValueType<Settings> stage = ValueType.checked(
                "a map with any of loss, epochs, learning_rate and scheduler",
                schema,
                JsonNode::isObject,
                value -> read(value, overridable(loss)));
        return new StageParameters(
                loss,
                Parameter.of(
                        "stages",
                        ValueType.listOf(stage, 1, MAX_STAGES),
                        null,
                        "Fine-tuning stages, each starting from the best checkpoint of the one before. Without it, one stage."));
    }

    /** The parameters that a stage may set. */
    public List<Parameter<?>> overridable() {
        return overridable(loss);
    }

    /** The trial's settings as each stage sees them. */
    public List<Settings> expand(Settings trial) {
        return trial.find(stages).orElse(List.of(new Settings(Map.of()))).stream()
                .map(stage -> {
                    Map<String, JsonNode> merged =
                            new HashMap<>(trial.without(List.of(stages)).values());
                    merged.putAll(stage.values());
                    return new Settings(merged);
                })
                .toList();
    }

    private static List<Parameter<?>> overridable(Parameter<String> loss) {
        return List.of(loss, TrainingParameters.EPOCHS, TrainingParameters.LEARNING_RATE, TrainingParameters.SCHEDULER);
    }

    private static Settings read(JsonNode stage, List<Parameter<?>> allowed) {
        Map<String, JsonNode> values = new HashMap<>();
        stage.forEachEntry((key, value) -> {
            Parameter<?> parameter = allowed.stream()
                    .filter(candidate -> candidate.answersTo(key))
                    .findFirst()
                    .orElseThrow(() -> new BadInputException("a stage cannot set '" + key + "'. "
                            + Spelling.suggest(
                                    key, allowed.stream().map(Parameter::name).toList())));
            try {
                values.put(parameter.name(), Json.tree(parameter.type().read(value)));
            } catch (BadInputException e) {
                throw new BadInputException("in a stage's " + key + ", " + e.getMessage(), e);
            }
        });
        return new Settings(values);
    }
}
