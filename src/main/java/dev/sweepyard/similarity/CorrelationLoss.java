package dev.sweepyard.similarity;

import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.train.Example;
import dev.sweepyard.train.Loss;
import java.util.List;
import java.util.function.UnaryOperator;

/** PLCC: one minus a reward for r, the Pearson correlation of outputs and labels within the batch. */
record CorrelationLoss(UnaryOperator<Tensor> reward) implements Loss {
    private static final double EPSILON = 1e-8;

    /** Equal labels have no correlation, and two rows always have a perfect one. */
    @Override
    public boolean canLearnFrom(List<Example> batch) {
        return batch.size() > 2
                && batch.stream()
                        .anyMatch(example -> example.label() != batch.get(0).label());
    }

    @Override
    public Tensor of(Tensor outputs, List<Example> batch) {
        Tensor weights = Example.column(batch, Example::weight);
        Tensor roots = Example.column(batch, example -> Math.sqrt(example.weight()));
        UnaryOperator<Tensor> centre = values ->
                values.minus(values.times(weights).sum().over(weights.sum())).times(roots);
        Tensor x = centre.apply(outputs); // [batch, 1]
        Tensor y = centre.apply(Example.column(batch, Example::label));
        // Unlike a square root's, a norm's gradient is finite when all the outputs are equal.
        Tensor r = x.times(y).sum().over(x.norm().times(y.norm()).plus(EPSILON));
        return reward.apply(r).times(-1).plus(1);
    }
}
