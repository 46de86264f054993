package dev.sweepyard.train;

import static java.util.Objects.requireNonNull;

import dev.sweepyard.data.Holdout;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.metric.Metric;
import dev.sweepyard.model.Pass;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One fine-tuning stage. It hands on the checkpoint that scored best on validation. */
public final class FineTuning implements Objective {
    private record Evaluation(int step, double score, double[][] predictions, Readout readout) {}

    private final StageInputs stage;
    private final RunInputs run;
    private final Task task;
    private final Loss loss;
    private final TaskModel model;
    private final List<Tokens> validation;
    private final WeightSet.Snapshot bestWeights;
    private @Nullable Evaluation best;
    private int evaluationsSinceBest;

    private FineTuning(StageInputs stage, Task task) {
        this.stage = stage;
        this.run = stage.run();
        this.task = task;
        this.loss = task.loss(stage.settings());
        this.model = TaskModel.load(stage, task);
        this.validation = task.encode(run.splits().validation());
        this.bestWeights = model.weights().snapshot();
    }

    public static StageResult run(StageInputs stage, Task task) {
        return Scope.call(() -> new FineTuning(stage, task).train());
    }

    static long seed(StageInputs stage) {
        return Seeds.derive(stage.settings().get(TrainingParameters.SEED), "fine-tuning", stage.ordinal());
    }

    private StageResult train() {
        Throughput throughput =
                new TrainingLoop(model.weights(), this, stage.settings(), seed(stage), stage.listener()).run();
        Evaluation chosen = requireNonNull(best, "the last step is always evaluated");
        bestWeights.restore();
        Readout readout = chosen.readout().foldInto(model.head());
        model.weights().save(stage.checkpoint());

        double[][] test = predict(task.encode(run.splits().test()), readout, chosen.step());
        Map<String, Double> metrics = run.definition().score(run.splits(), chosen.predictions(), test);
        return new StageResult(chosen.step(), metrics, chosen.predictions(), test, throughput);
    }

    @Override
    public int rowCount() {
        return task.trainingExamples().size();
    }

    @Override
    public boolean canLearnFrom(List<Integer> rows) {
        return loss.canLearnFrom(Holdout.pick(task.trainingExamples(), rows));
    }

    @Override
    public Tensor loss(List<Integer> rows, Pass pass) {
        List<Example> batch = Holdout.pick(task.trainingExamples(), rows);
        return loss.of(model.forward(batch.stream().map(Example::tokens).toList(), pass), batch);
    }

    @Override
    public boolean evaluate(Progress progress) {
        Readout readout = task.fitReadout(stage.settings(), inputs -> model.predict(inputs, stage.listener()));
        double[][] predictions = predict(validation, readout, progress.step());
        Map<String, Double> metrics = run.definition().score(run.splits(), predictions, new double[0][]);
        stage.listener().report(progress, metrics);

        double score = metrics.getOrDefault(Metric.VALIDATION + run.metric().name(), Double.NaN);
        if (best == null || run.metric().goal().improves(score, best.score())) {
            best = new Evaluation(progress.step(), score, predictions, readout);
            bestWeights.update();
            evaluationsSinceBest = 0;
            return true;
        }
        return ++evaluationsSinceBest
                < stage.settings().find(TrainingParameters.PATIENCE).orElse(Integer.MAX_VALUE);
    }

    private double[][] predict(List<Tokens> inputs, Readout readout, int step) {
        double[][] predictions = readout.apply(model.predict(inputs, stage.listener()));
        DivergedException.unlessFinite(
                Arrays.stream(predictions).flatMapToDouble(Arrays::stream).sum(), step);
        return predictions;
    }
}
