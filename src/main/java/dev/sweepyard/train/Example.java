package dev.sweepyard.train;

import dev.sweepyard.model.Tokens;

/** An encoded training row, with its weight in the loss. Weights average 1 over the training set. */
public record Example(Tokens tokens, double label, double weight) {}
