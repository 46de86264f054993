package dev.sweepyard.search;

/** A value that a Gaussian process learns from, and how far it trusts it. */
record Sample(double[] features, double value, Trust trust) {
    enum Trust {
        /** Not observed but supposed, so without noise. */
        EXACT,
        NOISY,
        /** With a second noise on top: from a trial that stopped early, or from another space. */
        ROUGH
    }
}
