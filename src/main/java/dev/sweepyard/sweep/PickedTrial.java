package dev.sweepyard.sweep;

import dev.sweepyard.recipe.Settings;

/** A hand-picked trial: the sweep's shared values with its own over them. */
public record PickedTrial(String name, Settings point) {}
