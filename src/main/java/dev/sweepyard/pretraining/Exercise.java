package dev.sweepyard.pretraining;

import dev.sweepyard.model.Tokens;
import java.util.List;
import java.util.SplittableRandom;

/** What a language model is asked to predict of a text. */
interface Exercise {
    /** Whether there is anything to predict in it. */
    boolean suits(Tokens input);

    /** Every input must suit. At least one of them gets a position, so that there is a loss. */
    List<Cloze> apply(List<Tokens> batch, SplittableRandom random);
}
