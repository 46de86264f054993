package dev.sweepyard.ui;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Extremely randomised regression trees, grown only to see how much of the target's variance each feature removes. Each
 * node draws one cut for each feature and takes the best.
 */
final class Forest {
    /** Its values [rows] are numbers if it is ordered, and else the codes of categories. */
    record Feature(double[] values, boolean ordered) {
        boolean goesLeft(int row, int pivot) {
            return ordered ? values[row] <= values[pivot] : values[row] == values[pivot];
        }
    }

    private static final int TREES = 64;
    /** Deeper nodes mostly fit noise, and give the credit to whichever feature has the most distinct values. */
    private static final int DEPTH = 5;
    /** How often a cut that leaves one side empty is drawn again. */
    private static final int DRAWS = 8;

    private final List<Feature> features;
    private final double[] target;
    private final double[] removed;
    private final SplittableRandom random = new SplittableRandom(0);

    private Forest(List<Feature> features, double[] target) {
        this.features = features;
        this.target = target;
        this.removed = new double[features.size()];
    }

    /** They sum to 1, or are all 0 if nothing can be explained. */
    static double[] importances(List<Feature> features, double[] target) {
        Forest forest = new Forest(features, target);
        for (int tree = 0; tree < TREES; tree++) {
            forest.grow(IntStream.range(0, target.length).toArray(), DEPTH);
        }
        double total = Arrays.stream(forest.removed).sum();
        return Arrays.stream(forest.removed)
                .map(share -> total > 0 ? share / total : 0)
                .toArray();
    }

    private void grow(int[] rows, int depth) {
        if (depth == 0 || rows.length < 2) {
            return;
        }
        Cut best = new Cut(0, 0, 0);
        int start = features.isEmpty() ? 0 : random.nextInt(features.size()); // so that ties favour none
        for (int i = 0; i < features.size(); i++) {
            Cut cut = draw((start + i) % features.size(), rows);
            best = cut.gain() > best.gain() ? cut : best;
        }
        if (best.gain() > 0) {
            removed[best.feature()] += best.gain();
            Feature feature = features.get(best.feature());
            int pivot = best.pivot();
            for (boolean left : new boolean[] {true, false}) {
                grow(
                        Arrays.stream(rows)
                                .filter(row -> feature.goesLeft(row, pivot) == left)
                                .toArray(),
                        depth - 1);
            }
        }
    }

    private Cut draw(int index, int[] rows) {
        Feature feature = features.get(index);
        for (int draw = 0; draw < DRAWS; draw++) {
            int pivot = rows[random.nextInt(rows.length)];
            int left = 0;
            double leftSum = 0;
            double sum = 0;
            for (int row : rows) {
                sum += target[row];
                if (feature.goesLeft(row, pivot)) {
                    left++;
                    leftSum += target[row];
                }
            }
            int right = rows.length - left;
            if (right > 0) {
                double gap = leftSum / left - (sum - leftSum) / right;
                return new Cut(index, pivot, gap * gap * left * right / rows.length);
            }
        }
        return new Cut(index, 0, 0);
    }

    /** The gain is the fall in the sum of squared deviations. */
    private record Cut(int feature, int pivot, double gain) {}
}
