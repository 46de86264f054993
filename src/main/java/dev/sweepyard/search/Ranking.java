package dev.sweepyard.search;

import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Orders locations by how good a next trial they would make: spread out at first, then by a model of the scores. */
record Ranking(Encoding encoding, List<Evidence> trials) {
    private static final int TRIALS_BEFORE_MODEL = 6;
    private static final int SCORES_BEFORE_MODEL = 2;
    private static final int DRAWS_TO_SPREAD = 8;
    /** Two coordinates closer than this crowd each other. */
    private static final double ELBOW_ROOM = 0.25;

    private static final int BEST_TRIALS_TO_CLIMB_FROM = 3;
    /** After this many trials the user's hints weigh as much as the model. They fade from there. */
    private static final double HINT_TRIALS = 10;
    /** A range hints that the best value is inside it, whereas a model is least sure, so most curious, at its ends. */
    private static final double END_PENALTY = 1.5;

    List<double[]> bestFirst(Random random) {
        List<Evidence> ended = Levelling.level(trials).stream()
                .filter(trial -> !trial.running())
                .sorted(Comparator.comparingDouble(trial -> trial.scored() ? -trial.merit() : Double.POSITIVE_INFINITY))
                .toList();
        if (ended.size() < TRIALS_BEFORE_MODEL
                || ended.stream().filter(Evidence::scored).count() < SCORES_BEFORE_MODEL) {
            return new Climb(encoding, features -> -crowding(features)).scatter(DRAWS_TO_SPREAD, random);
        }
        List<double[]> running = trials.stream()
                .filter(Evidence::running)
                .map(Evidence::features)
                .toList();
        Acquisition acquisition = new Acquisition(encoding.axes(), ended, running, random);
        List<double[]> starts = ended.stream()
                .limit(BEST_TRIALS_TO_CLIMB_FROM)
                .map(trial -> encoding.locationNear(trial.features(), random))
                .toList();
        double sway = HINT_TRIALS / ended.size();
        return new Climb(encoding, features -> acquisition.worth(features) + sway * logHint(features))
                .explore(starts, random);
    }

    /** How many trials have nearly the same value, summed over the axes. A less likely choice is crowded sooner. */
    private double crowding(double[] features) {
        double sum = 0;
        for (int i = 0; i < features.length; i++) {
            Axis axis = encoding.axes().get(i);
            double weight = Math.exp(-axis.logPreference(features[i]));
            // Categories are whole numbers apart, so only the same one counts.
            for (Evidence trial : trials) {
                sum += weight * Math.max(0, 1 - Math.abs(features[i] - trial.features()[i]) / ELBOW_ROOM);
            }
        }
        return sum;
    }

    private double logHint(double[] features) {
        double sum = 0;
        for (int i = 0; i < features.length; i++) {
            Axis axis = encoding.axes().get(i);
            sum += axis.logPreference(features[i]);
            sum -= axis.ordered() ? END_PENALTY * Math.pow(2 * features[i] - 1, 4) : 0;
        }
        return sum;
    }
}
