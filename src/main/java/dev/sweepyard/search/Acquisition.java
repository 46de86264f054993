package dev.sweepyard.search;

import dev.sweepyard.data.Seeds;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How much a trial at a point is worth: the log of its expected improvement times its chance of not collapsing. Each
 * has its own process, because one smooth model cannot follow both a gentle peak and a cliff beside it.
 */
final class Acquisition {
    // The cost of a fit grows with the cube of its samples, and that of a prediction with their square.
    private static final int MOST_TO_FIT = 96;
    private static final int MOST_TO_PREDICT = 256;
    private static final int MOST_RUNNING = 64;
    /** A model that takes its fitted kernel for the truth is too sure, and settles on the first good category. */
    private static final double DOUBT = 2;

    private final GaussianProcess scores;
    private final Optional<GaussianProcess> soundness;
    private final double incumbent;

    /** The ended trials come best first, and at least one has a score. The running ones come oldest first. */
    Acquisition(List<Axis> axes, List<Evidence> ended, List<double[]> running, Random random) {
        Warp warp = new Warp(ended.stream()
                .filter(Evidence::scored)
                .mapToDouble(Evidence::merit)
                .toArray());
        Predicate<Evidence> sound = trial -> trial.scored() && warp.isSound(trial.merit());
        List<Sample> merits = ended.stream()
                .filter(sound)
                .map(trial -> sample(trial, warp.apply(trial.merit()), trial.faithful()))
                .toList();
        List<Sample> verdicts = ended.stream()
                .map(trial -> sample(trial, sound.test(trial) ? 1 : -1, trial.inside()))
                .toList();
        List<double[]> pending = running.subList(Math.max(0, running.size() - MOST_RUNNING), running.size());
        scores = learn(axes, merits, random).supposing(pending);
        soundness = merits.size() == ended.size() ? Optional.empty() : Optional.of(learn(axes, verdicts, random));
        // The best mean, since the best score is partly luck.
        incumbent = Stream.concat(merits.stream().limit(MOST_TO_FIT).map(Sample::features), pending.stream())
                .mapToDouble(features -> scores.predict(features).mean())
                .max()
                .orElseThrow();
    }

    double worth(double[] features) {
        GaussianProcess.Belief belief = scores.predict(features);
        return Improvement.logExpected(new GaussianProcess.Belief(belief.mean(), DOUBT * belief.deviation()), incumbent)
                + soundness
                        .map(model -> Improvement.logChance(model.predict(features), 0))
                        .orElse(0.0);
    }

    private static Sample sample(Evidence trial, double value, boolean trusted) {
        return new Sample(trial.features(), value, trusted ? Sample.Trust.NOISY : Sample.Trust.ROUGH);
    }

    private static GaussianProcess learn(List<Axis> axes, List<Sample> bestFirst, Random random) {
        Kernel kernel = KernelFit.fit(axes, thinned(bestFirst, MOST_TO_FIT, random));
        return new GaussianProcess(kernel, thinned(bestFirst, MOST_TO_PREDICT, random));
    }

    /** At most this many: half are the best, which map the peak, and half are drawn from the rest. */
    private static List<Sample> thinned(List<Sample> bestFirst, int most, Random random) {
        if (bestFirst.size() <= most) {
            return bestFirst;
        }
        List<Sample> rest = Seeds.shuffled(bestFirst.subList(most / 2, bestFirst.size()), random);
        return Stream.concat(bestFirst.stream().limit(most / 2), rest.stream())
                .limit(most)
                .toList();
    }
}
