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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One fine-tuning stage. It hands on the checkpoint that scored best on validation. */
public final class FineTuning implements Objective {
    private static final String BEST_STEP = "best_step";
    private static final String BEST_SCORE = "best_score";
    private static final String SINCE_BEST = "evaluations_since_best";

    private record Evaluation(double[][] predictions, Readout readout) {}

    private final StageInputs stage;
    private final RunInputs run;
    private final Task task;
    private final Loss loss;
    private final TaskModel model;
    private final List<Tokens> validation;
    private final TrainingLoop loop;
    private final WeightSet.Snapshot bestWeights;
    /** Null before the first evaluation, and if an earlier attempt made the best one. */
    private @Nullable Evaluation best;

    private int bestStep;
    private double bestScore = Double.NaN;
    private int evaluationsSinceBest;

    private FineTuning(StageInputs stage, Task task) {
        this.stage = stage;
        this.run = stage.run();
        this.task = task;
        this.loss = task.loss(stage.settings());
        this.model = TaskModel.load(stage, task);
        this.validation = run.encodeOnce(task, run.splits().validation());
        this.loop = new TrainingLoop(model.weights(), this, stage.settings(), seed(stage), stage.listener());
        // With one evaluation the last weights are the best, and need no copy.
        this.bestWeights =
                loop.evaluatesOnce() ? WeightSet.Snapshot.NONE : model.weights().snapshot();
    }

    public static StageResult run(StageInputs stage, Task task) {
        return Scope.call(() -> new FineTuning(stage, task).train());
    }

    static long seed(StageInputs stage) {
        return Seeds.derive(stage.settings().get(TrainingParameters.SEED), "fine-tuning", stage.ordinal());
    }

    private StageResult train() {
        Throughput throughput = loop.run();
        // So near its end, a stage that is preempted had better finish.
        Runnable check = stage.listener()::checkWanted;
        bestWeights.restore();
        Evaluation chosen = best != null ? best : predictValidation(bestStep, check);
        Readout readout = chosen.readout().foldInto(model.head());
        model.weights().save(stage.checkpoint());
        double[][] test = predict(run.encodeOnce(task, run.splits().test()), readout, bestStep, check);
        return new StageResult(
                bestStep,
                run.definition().score(run.splits(), chosen.predictions(), test),
                chosen.predictions(),
                test,
                throughput);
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
    public Forward loss(List<Integer> rows, Pass pass) {
        List<Example> batch = Holdout.pick(task.trainingExamples(), rows);
        return model.forward(batch.stream().map(Example::tokens).toList(), pass)
                .then(outputs -> loss.of(outputs, batch));
    }

    @Override
    public boolean evaluate(Progress progress) {
        Evaluation evaluation = predictValidation(progress.step(), stage.listener()::checkStaying);
        Map<String, Double> metrics = run.definition().score(run.splits(), evaluation.predictions(), new double[0][]);
        stage.listener().report(progress, metrics);
        double score = metrics.getOrDefault(Metric.VALIDATION + run.metric().name(), Double.NaN);
        if (bestStep == 0 || run.metric().goal().improves(score, bestScore)) {
            best = evaluation;
            bestStep = progress.step();
            bestScore = score;
            bestWeights.update();
            evaluationsSinceBest = 0;
            return true;
        }
        return ++evaluationsSinceBest
                < stage.settings().find(TrainingParameters.PATIENCE).orElse(Integer.MAX_VALUE);
    }

    @Override
    public Map<String, Double> counters() {
        Map<String, Double> counters = new HashMap<>(
                Map.of(BEST_STEP, (double) bestStep, BEST_SCORE, bestScore, SINCE_BEST, (double) evaluationsSinceBest));
        counters.values().removeIf(value -> value.isNaN());
        return counters;
    }

    @Override
    public void restore(Map<String, Double> counters) {
        bestStep = requireNonNull(counters.get(BEST_STEP)).intValue();
        bestScore = counters.getOrDefault(BEST_SCORE, Double.NaN);
        evaluationsSinceBest = requireNonNull(counters.get(SINCE_BEST)).intValue();
    }

    @Override
    public Map<String, Tensor> tensors() {
        return bestWeights.byName();
    }

    private Evaluation predictValidation(int step, Runnable check) {
        Readout readout = task.fitReadout(stage.settings(), inputs -> outputs(inputs, check));
        return new Evaluation(predict(validation, readout, step, check), readout);
    }

    private double[][] predict(List<Tokens> inputs, Readout readout, int step, Runnable check) {
        double[][] predictions = readout.apply(outputs(inputs, check));
        DivergedException.unlessFinite(
                Arrays.stream(predictions).flatMapToDouble(Arrays::stream).sum(), step);
        return predictions;
    }

    private double[][] outputs(List<Tokens> inputs, Runnable check) {
        return model.predict(inputs, BatchListener.of(stage.listener(), check));
    }
}
