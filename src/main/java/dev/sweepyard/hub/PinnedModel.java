package dev.sweepyard.hub;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import java.util.Set;

/**
 * A model fixed to its content when a sweep is submitted.
 *
 * @param source a hub repository, or the absolute path of a folder
 * @param revision the hub's commit, or a hash of the folder's files
 * @param layerWeights how many weights one encoder layer has
 * @param tableWeights how many the word embeddings have
 * @param limitations absent from sweeps that were stored before any model had one
 */
public record PinnedModel(
        String source,
        String revision,
        int layers,
        int maxLength,
        long layerWeights,
        long tableWeights,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Set<Limitation> limitations) {
    public PinnedModel {
        limitations = Objects.requireNonNullElse(limitations, Set.of());
    }

    public PinnedModel(
            String source, String revision, int layers, int maxLength, long layerWeights, long tableWeights) {
        this(source, revision, layers, maxLength, layerWeights, tableWeights, Set.of());
    }

    /** Of a folder, only the last part of its path. */
    public String shortName() {
        return inFolder() ? source.substring(source.lastIndexOf('/') + 1) : source;
    }

    /** A run's name has a colon, which no hub name has. */
    public boolean onHub() {
        return !inFolder() && !source.contains(":");
    }

    boolean inFolder() {
        return source.startsWith("/");
    }
}
