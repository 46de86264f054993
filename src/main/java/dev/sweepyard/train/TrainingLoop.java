package dev.sweepyard.train;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.model.Pass;
import dev.sweepyard.model.Weight;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.tensor.Torch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The one training loop. Each random draw is seeded by its epoch or step, so there is no random state to keep. */
public final class TrainingLoop {
    private static final int UNTIMED_STEPS = 3;
    private static final int STEPS_PER_REPORT = 10;

    private final List<Weight> weights;
    private final Objective objective;
    private final Settings settings;
    private final long seed;
    private final StageListener listener;
    private final int batchSize;
    private final int rowsPerStep;
    private final int stepsPerEpoch;
    private final int steps;

    public TrainingLoop(WeightSet weights, Objective objective, Settings settings, long seed, StageListener listener) {
        this.weights = weights.trainable();
        this.objective = objective;
        this.settings = settings;
        this.seed = seed;
        this.listener = listener;
        this.batchSize = settings.get(TrainingParameters.BATCH_SIZE);
        this.rowsPerStep = batchSize * settings.get(TrainingParameters.ACCUMULATION);
        this.stepsPerEpoch = (objective.rowCount() + rowsPerStep - 1) / rowsPerStep;
        this.steps = (int) Math.min(
                (long) stepsPerEpoch * settings.get(TrainingParameters.EPOCHS),
                settings.find(TrainingParameters.MAX_STEPS).orElse(Integer.MAX_VALUE));
    }

    public Progress start() {
        return new Progress(0, steps, 0);
    }

    public Throughput run() {
        return Scope.call(this::train);
    }

    private Throughput train() {
        Optimizer optimizer = new Optimizer(weights, settings);
        Schedule schedule = new Schedule(settings, steps, stepsPerEpoch);
        int evaluationInterval = settings.find(TrainingParameters.EVAL_STEPS).orElse(stepsPerEpoch);
        LossMeter losses = new LossMeter();
        Stopwatch clock = Stopwatch.createUnstarted();
        long timedExamples = 0;
        List<List<Integer>> epoch = List.of();
        listener.report(start(), Map.of());
        for (int step = 0; step < steps; step++) {
            if (step % stepsPerEpoch == 0) {
                epoch = Lists.partition(order(seed, step / stepsPerEpoch, objective.rowCount()), rowsPerStep);
            }
            List<Integer> rows = epoch.get(step % stepsPerEpoch);
            if (step >= UNTIMED_STEPS) {
                clock.start();
                timedExamples += rows.size();
            }
            int current = step;
            Scope.run(() -> gradients(rows, current, losses)
                    .ifPresent(gradients -> optimizer.step(gradients, schedule.rate(current))));

            int done = step + 1;
            Progress progress = new Progress(done, steps, (double) done / stepsPerEpoch);
            boolean evaluating = done % evaluationInterval == 0 || done == steps;
            // Reading the loss waits for the device, so the clock starts and stops with no work in flight.
            if (evaluating || done % STEPS_PER_REPORT == 0 || done == UNTIMED_STEPS) {
                Map<String, Double> metrics = new HashMap<>(Map.of("learning_rate", schedule.rate(step)));
                losses.takeMean(done).ifPresent(mean -> metrics.put("train_loss", mean));
                listener.report(progress, metrics);
            }
            if (clock.isRunning()) {
                clock.stop();
            }
            if (evaluating && !objective.evaluate(progress)) {
                break;
            }
        }
        return new Throughput(timedExamples, clock.elapsed().toNanos() / 1e9);
    }

    static List<Integer> order(long seed, int epoch, int rows) {
        return Seeds.permutation(rows, Seeds.random(seed, "order", epoch));
    }

    /** The gradient of the mean loss of these rows, computed a batch at a time. */
    private Optional<List<Tensor>> gradients(List<Integer> rows, int step, LossMeter losses) {
        List<List<Integer>> batches = Lists.partition(rows, batchSize).stream()
                .filter(objective::canLearnFrom)
                .toList();
        if (batches.size() < 2) {
            return batches.stream()
                    .findFirst()
                    .map(batch -> backward(batch, Seeds.derive(seed, "pass", step, 0), losses));
        }
        // In fp32, since sums in bf16 would lose the small terms.
        List<Tensor> sums = weights.stream()
                .map(weight -> Tensor.zeros(DataType.FLOAT32, weight.master().shape()))
                .toList();
        double total = batches.stream().mapToInt(List::size).sum();
        for (int index = 0; index < batches.size(); index++) {
            List<Integer> batch = batches.get(index);
            long passSeed = Seeds.derive(seed, "pass", step, index);
            Scope.run(() -> Streams.forEachPair(
                    sums.stream(),
                    backward(batch, passSeed, losses).stream(),
                    (sum, part) -> sum.accumulate(part, batch.size() / total)));
        }
        return Optional.of(sums);
    }

    private List<Tensor> backward(List<Integer> batch, long passSeed, LossMeter losses) {
        listener.checkWanted();
        return Scope.keepAll(() -> {
            Tensor loss = Torch.recordingGradients(() -> objective.loss(batch, Pass.training(passSeed)));
            losses.add(loss.detach());
            List<Optional<Tensor>> found =
                    loss.gradients(weights.stream().map(Weight::value).toList());
            return Streams.zip(
                            found.stream(),
                            weights.stream(),
                            (gradient, weight) -> gradient.orElseGet(() -> Tensor.zeros(
                                    DataType.FLOAT32, weight.master().shape())))
                    .toList();
        });
    }
}
