package dev.sweepyard.recipe;

/** A row that is probably mislabelled, by its position in its file. */
public record Suspect(int position, String reason) {}
