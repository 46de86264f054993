package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;

/** Proposes points. A proposal depends on its index and the history alone, so a sweep keeps only a counter. */
public interface Search {
    /** The point at this index, without its inactive parameters, or empty when the search has ended. */
    Optional<Map<String, JsonNode>> propose(long index, History history);

    /** How many different points there are at most; infinite for a continuous space. */
    double size();

    /** How many proposals in a row may repeat earlier trials before the space counts as exhausted. */
    long repeatLimit();
}
