package dev.sweepyard.pretraining;

import dev.sweepyard.model.Tokens;

/** An input, the positions whose states predict a token, and the right tokens. */
record Cloze(Tokens tokens, int[] positions, int[] answers) {}
