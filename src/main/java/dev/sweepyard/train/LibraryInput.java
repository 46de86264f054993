package dev.sweepyard.train;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * How a task's input is made without Sweepyard.
 *
 * @param example the tokenizer's arguments for a row of placeholders
 * @param normalizers the task's cleaning, as steps of a {@code tokenizer.json} normalizer
 */
public record LibraryInput(List<String> example, List<JsonNode> normalizers) {}
