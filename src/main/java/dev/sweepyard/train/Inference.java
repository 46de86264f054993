package dev.sweepyard.train;

import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.model.ProductTypes;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.recipe.Precision;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.Scope;
import java.nio.file.Path;
import java.util.List;

/** A trained model that only predicts. It stays loaded until it is closed. */
public final class Inference implements AutoCloseable {
    private final Scope.Held<TaskModel> model;

    public Inference(RunInputs run, List<Path> checkpoints, Task task) {
        Precision precision = ProductTypes.forPrediction(run.settings().get(TrainingParameters.PRECISION));
        this.model = Scope.hold(() -> {
            WeightSet weights = new WeightSet(new Checkpoint(run.model(), checkpoints), precision);
            TaskModel loaded = TaskModel.load(weights, run.model().config(), run.settings(), task, List.of());
            weights.trainOnly(name -> false);
            weights.arrangeForPrediction();
            return loaded;
        });
    }

    /** The head's outputs, [inputs][outputs]. */
    public double[][] outputs(List<Tokens> inputs, Runnable betweenBatches) {
        return model.value().predictAsArranged(inputs, (batch, batches) -> betweenBatches.run());
    }

    @Override
    public void close() {
        model.close();
    }
}
