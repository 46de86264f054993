package dev.sweepyard.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** What a search may know of its sweep. */
public interface History {
    History NONE = new History() {
        @Override
        public List<Observation> observations() {
            return List.of();
        }

        @Override
        public boolean isNew(Map<String, JsonNode> point) {
            return true;
        }
    };

    /** Oldest first. Those of earlier sweeps, which this one starts from, are among them. */
    List<Observation> observations();

    /** Whether no trial of this sweep trains as this point would. It costs about a millisecond. */
    boolean isNew(Map<String, JsonNode> point);
}
