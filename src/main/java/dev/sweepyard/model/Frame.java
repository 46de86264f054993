package dev.sweepyard.model;

import java.util.List;

/**
 * The special tokens that a tokenizer puts around two texts. One text has the same opening and closing.
 *
 * @param secondSegment the segment id of the second text and of what closes it
 */
public record Frame(List<Integer> opening, List<Integer> between, List<Integer> closing, int secondSegment) {}
