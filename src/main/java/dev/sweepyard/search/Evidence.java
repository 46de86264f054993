package dev.sweepyard.search;

/** An observation in the model's coordinates. */
record Evidence(double[] features, Origin origin, Observation.Outcome outcome, double merit) {
    /** How a trial's point relates to the present space. */
    enum Origin {
        INSIDE,
        /** It lacks a parameter that is searched now, or has a value that is not. */
        OUTSIDE,
        /** It differs in a parameter that is constant now. */
        OTHER_CONSTANTS
    }

    boolean running() {
        return outcome == Observation.Outcome.RUNNING;
    }

    boolean scored() {
        return !running() && outcome != Observation.Outcome.FAILED && Double.isFinite(merit);
    }

    boolean inside() {
        return origin == Origin.INSIDE;
    }

    /** Whether the merit is what a full trial of this sweep would score at these features. */
    boolean faithful() {
        return inside() && outcome == Observation.Outcome.FINISHED;
    }

    Evidence shifted(double by) {
        return new Evidence(features, origin, outcome, merit + by);
    }
}
