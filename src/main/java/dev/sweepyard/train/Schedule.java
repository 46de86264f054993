package dev.sweepyard.train;

import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import java.math.BigDecimal;

/** The learning rate at each step of a stage: a linear warm-up from zero, then the chosen curve. */
record Schedule(Settings settings, int steps, int stepsPerEpoch) {
    private static final double EXPONENTIAL_END = 0.01;

    /** Steps count from 0. */
    double rate(int step) {
        return settings.get(TrainingParameters.LEARNING_RATE) * multiplier(step);
    }

    private double multiplier(int step) {
        int warmup = settings.find(TrainingParameters.WARMUP_STEPS)
                // In decimal: as doubles, 0.29 * 100 is below 29.
                .orElseGet(() -> BigDecimal.valueOf(settings.get(TrainingParameters.WARMUP_RATIO))
                        .multiply(BigDecimal.valueOf(steps))
                        .intValue());
        if (step < warmup) {
            return (double) step / warmup;
        }
        double progress = (double) (step - warmup) / (steps - warmup);
        double period = (double) settings.get(TrainingParameters.SCHEDULER_EPOCHS) * stepsPerEpoch;
        double floor = settings.get(TrainingParameters.MIN_RATE_RATIO);
        return switch (settings.get(TrainingParameters.SCHEDULER)) {
            case CONSTANT -> 1;
            case LINEAR -> 1 - progress;
            case STEP -> Math.pow(settings.get(TrainingParameters.SCHEDULER_GAMMA), Math.floor(step / period));
            case EXPONENTIAL -> Math.pow(EXPONENTIAL_END, progress);
            case COSINE -> floor + (1 - floor) * (1 + Math.cos(Math.PI * progress)) / 2;
            // After a warm-up the cycle starts at its peak, where the warm-up ended; without one, at its floor.
            case CYCLIC ->
                floor + (1 - floor) * (1 - Math.abs(((step - warmup) / period + (warmup > 0 ? 1 : 0)) % 2 - 1));
        };
    }
}
