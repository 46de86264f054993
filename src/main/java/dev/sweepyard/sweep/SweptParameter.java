package dev.sweepyard.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.search.Distribution;
import java.util.List;
import java.util.Map;

/**
 * One entry of the search space, or one of its cases, held to its parameter's declaration.
 *
 * @param key the parameter's name, with a number after a '#' for each case but the first
 * @param when the values that other parameters must have
 */
public record SweptParameter(
        String key,
        Parameter<?> parameter,
        Distribution distribution,
        Map<Parameter<?>, List<JsonNode>> when,
        Field place) {
    static final String CASE_MARK = "#";
}
