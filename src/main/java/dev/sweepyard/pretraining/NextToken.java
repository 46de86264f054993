package dev.sweepyard.pretraining;

import dev.sweepyard.model.Tokens;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Each token but the last predicts the one after it. */
record NextToken() implements Exercise {
    @Override
    public boolean suits(Tokens input) {
        return input.length() > 1;
    }

    @Override
    public List<Cloze> apply(List<Tokens> batch, SplittableRandom random) {
        return batch.stream()
                .map(input -> new Cloze(
                        input,
                        IntStream.range(0, input.length() - 1).toArray(),
                        Arrays.copyOfRange(input.ids(), 1, input.length())))
                .toList();
    }
}
