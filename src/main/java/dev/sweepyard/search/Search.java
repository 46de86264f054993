package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;

/** Proposes points. A proposal depends on its index alone, so a counter is all the state that a sweep keeps. */
public interface Search {
    /** The point at this index, or empty when the search has ended. */
    Optional<Map<String, JsonNode>> propose(long index);

    /** How many different points there are at most; infinite for a continuous space. */
    double size();

    /** How many proposals in a row may repeat earlier trials before the space counts as exhausted. */
    long repeatLimit();
}
