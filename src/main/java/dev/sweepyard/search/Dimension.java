package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Predicate;

/** One axis of a search space. A random draw that the parameter does not accept is drawn again. */
public record Dimension(String name, Distribution distribution, Predicate<JsonNode> accepts) {}
