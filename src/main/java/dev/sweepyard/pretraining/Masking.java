package dev.sweepyard.pretraining;

import dev.sweepyard.model.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Chooses the tokens that a masked language model must predict: 80% become the mask, 10% any token, 10% stay. */
record Masking(double probability, int maskId, int vocabulary, Set<Integer> specialIds) implements Exercise {
    @Override
    public boolean suits(Tokens input) {
        return candidates(input).length > 0;
    }

    private int[] candidates(Tokens input) {
        return IntStream.range(0, input.length())
                .filter(position -> !specialIds.contains(input.ids()[position]))
                .toArray();
    }

    @Override
    public List<Cloze> apply(List<Tokens> batch, SplittableRandom random) {
        List<int[]> chosen = new ArrayList<>();
        batch.forEach(input -> chosen.add(Arrays.stream(candidates(input))
                .filter(position -> random.nextDouble() < probability)
                .toArray()));
        if (chosen.stream().allMatch(positions -> positions.length == 0)) {
            int[] candidates = candidates(batch.get(0));
            chosen.set(0, new int[] {candidates[random.nextInt(candidates.length)]});
        }
        return IntStream.range(0, batch.size())
                .mapToObj(i -> hide(batch.get(i), chosen.get(i), random))
                .toList();
    }

    private Cloze hide(Tokens input, int[] positions, SplittableRandom random) {
        int[] ids = input.ids().clone();
        for (int position : positions) {
            double draw = random.nextDouble();
            if (draw < 0.8) {
                ids[position] = maskId;
            } else if (draw < 0.9) {
                ids[position] = random.nextInt(vocabulary);
            }
        }
        return new Cloze(
                new Tokens(ids, input.segments()),
                positions,
                Arrays.stream(positions).map(position -> input.ids()[position]).toArray());
    }
}
