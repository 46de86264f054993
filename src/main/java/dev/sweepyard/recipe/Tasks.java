package dev.sweepyard.recipe;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;

/** The tasks that a sweep can name. */
public final class Tasks {
    public static final ImmutableMap<String, TaskDefinition> ALL = ImmutableMap.of(
            SimilarityDefinition.NAME, new SimilarityDefinition(), RelationDefinition.NAME, new RelationDefinition());

    private Tasks() {}

    public static TaskDefinition named(String name) {
        return requireNonNull(ALL.get(name), name);
    }
}
