package dev.sweepyard.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A candidate for a trial. It has a name if it is hand-picked.
 *
 * @param values by {@link SweptParameter#key}
 */
public record Point(@Nullable String name, Map<String, JsonNode> values) {
    public Settings settings() {
        Map<String, JsonNode> byParameter = new HashMap<>();
        values.forEach((key, value) -> {
            if (!value.isNull()) {
                byParameter.put(StringUtils.substringBefore(key, SweptParameter.CASE_MARK), value);
            }
        });
        return new Settings(byParameter);
    }

    Point with(String key, JsonNode value) {
        Map<String, JsonNode> changed = new HashMap<>(values);
        changed.put(key, value);
        return new Point(name, changed);
    }

    public String modelName() {
        return settings().get(TrainingParameters.MODEL_NAME);
    }
}
