package dev.sweepyard.train;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.model.Weight;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The one training loop. Each random draw is seeded by its epoch or step, so there is no random state to keep. */
public final class TrainingLoop {
    private static final int UNTIMED_STEPS = 3;
    private static final int STEPS_PER_REPORT = 10;

    /** A savepoint's counters. */
    private record State(
            int done,
            boolean evaluationOwed,
            int updates,
            int lossCount,
            Throughput throughput,
            Map<String, Double> objective) {}

    private final WeightSet weights;
    private final Objective objective;
    private final Settings settings;
    private final long seed;
    private final StageListener listener;
    private final int batchSize;
    private final int rowsPerStep;
    private final int stepsPerEpoch;
    private final int stepsPerEvaluation;
    private final int steps;

    public TrainingLoop(WeightSet weights, Objective objective, Settings settings, long seed, StageListener listener) {
        this.weights = weights;
        this.objective = objective;
        this.settings = settings;
        this.seed = seed;
        this.listener = listener;
        this.batchSize = settings.get(TrainingParameters.BATCH_SIZE);
        this.rowsPerStep = batchSize * settings.get(TrainingParameters.ACCUMULATION);
        this.stepsPerEpoch = (objective.rowCount() + rowsPerStep - 1) / rowsPerStep;
        this.stepsPerEvaluation = settings.find(TrainingParameters.EVAL_STEPS).orElse(stepsPerEpoch);
        this.steps = (int) Math.min(
                (long) stepsPerEpoch * settings.get(TrainingParameters.EPOCHS),
                settings.find(TrainingParameters.MAX_STEPS).orElse(Integer.MAX_VALUE));
    }

    public Progress after(int done) {
        return new Progress(done, steps, (double) done / stepsPerEpoch);
    }

    boolean evaluatesOnce() {
        return steps <= stepsPerEvaluation;
    }

    public Throughput run() {
        return Scope.call(() -> new Session().train());
    }

    static List<Integer> order(long seed, int epoch, int rows) {
        return Seeds.permutation(rows, Seeds.random(seed, "order", epoch));
    }

    /** What changes as the loop runs. Its tensors live in the current scope. */
    private final class Session {
        private final LossScale lossScale = new LossScale(weights.productType());
        private final Optimizer optimizer = new Optimizer(weights.trainable(), settings, lossScale);
        private final Schedule schedule = new Schedule(settings, steps, stepsPerEpoch);
        private final LossMeter losses = new LossMeter();
        private final Backprop backprop = new Backprop(weights.trainable(), objective, losses, lossScale, listener);
        private List<List<Integer>> epoch = List.of();
        private Throughput throughput = new Throughput(0, 0);
        private int done;
        private int savedAt;
        private boolean evaluationOwed;

        Throughput train() {
            listener.savepoint().ifPresent(this::restore);
            listener.report(after(done), Map.of());
            int firstTimed = done + UNTIMED_STEPS;
            try {
                while ((!evaluationOwed || objective.evaluate(after(done))) && done < steps) {
                    evaluationOwed = false;
                    listener.checkStaying();
                    if (listener.saveIsDue()) {
                        save();
                    }
                    step(done >= firstTimed);
                }
            } catch (PreemptedException e) {
                save();
                throw e;
            }
            return throughput;
        }

        private void step(boolean timed) {
            int step = done;
            if (step % stepsPerEpoch == 0 || epoch.isEmpty()) {
                epoch = Lists.partition(order(seed, step / stepsPerEpoch, objective.rowCount()), rowsPerStep);
            }
            List<Integer> rows = epoch.get(step % stepsPerEpoch);
            Stopwatch clock = Stopwatch.createStarted();
            Scope.run(
                    () -> gradients(rows, step).ifPresent(gradients -> optimizer.step(gradients, schedule.rate(step))));
            done++;
            evaluationOwed = done % stepsPerEvaluation == 0 || done == steps;
            // Reading the loss waits for the device, so the clock starts and stops with no work in flight.
            if (evaluationOwed || done % STEPS_PER_REPORT == 0 || done == UNTIMED_STEPS) {
                Map<String, Double> metrics = new HashMap<>(Map.of("learning_rate", schedule.rate(step)));
                losses.takeMean(done).ifPresent(mean -> metrics.put("train_loss", mean));
                listener.report(after(done), metrics);
            }
            if (timed) {
                throughput = new Throughput(
                        throughput.examples() + rows.size(),
                        throughput.seconds() + clock.elapsed().toNanos() / 1e9);
            }
        }

        /** The gradient of the mean loss of these rows, computed a batch at a time. */
        private Optional<List<Tensor>> gradients(List<Integer> rows, int step) {
            List<List<Integer>> batches = Lists.partition(rows, batchSize).stream()
                    .filter(objective::canLearnFrom)
                    .toList();
            if (batches.size() < 2) {
                return batches.stream()
                        .findFirst()
                        .map(batch -> backprop.of(batch, Seeds.derive(seed, "pass", step, 0)));
            }
            List<Tensor> sums = backprop.newSums();
            double total = batches.stream().mapToInt(List::size).sum();
            for (int index = 0; index < batches.size(); index++) {
                List<Integer> batch = batches.get(index);
                long passSeed = Seeds.derive(seed, "pass", step, index);
                Scope.run(() -> Streams.forEachPair(
                        sums.stream(),
                        backprop.of(batch, passSeed).stream(),
                        (sum, part) -> sum.accumulate(part, batch.size() / total)));
            }
            return Optional.of(sums);
        }

        private void save() {
            if (done > savedAt) {
                State state = new State(
                        done, evaluationOwed, optimizer.updates(), losses.count(), throughput, objective.counters());
                listener.save(
                        done,
                        Json.write(state),
                        file -> Safetensors.write(
                                file,
                                com.google.common.collect.Maps.transformValues(
                                        tensors(), tensor -> new Safetensors.Stored(tensor, DataType.FLOAT32))));
                savedAt = done;
            }
        }

        private void restore(Savepoint savepoint) {
            Safetensors file = new Safetensors(savepoint.tensors());
            Map<String, Tensor> tensors = tensors();
            // On other hardware, augmentation by a model can choose other words, and so other embedding rows.
            if (!tensors.entrySet().stream()
                    .allMatch(
                            live -> file.hasShape(live.getKey(), live.getValue().shape()))) {
                listener.note("the savepoint is of other training rows, so the stage starts again");
                return;
            }
            tensors.forEach((name, tensor) -> Scope.run(() -> tensor.assign(file.map(name))));
            weights.trainable().forEach(Weight::refresh);
            State state = Json.read(savepoint.state(), State.class);
            done = state.done();
            savedAt = done;
            evaluationOwed = state.evaluationOwed();
            throughput = state.throughput();
            optimizer.resumeAfter(state.updates());
            losses.resumeWith(state.lossCount());
            objective.restore(state.objective());
        }

        private Map<String, Tensor> tensors() {
            Map<String, Tensor> all = new LinkedHashMap<>(Map.of("loss", losses.sum()));
            weights.changing().forEach(weight -> all.put("weight/" + weight.name(), weight.master()));
            optimizer.state().forEach((name, tensor) -> all.put("optimizer/" + name, tensor));
            lossScale.state().forEach((name, tensor) -> all.put("loss_scale/" + name, tensor));
            objective.tensors().forEach((name, tensor) -> all.put("objective/" + name, tensor));
            return all;
        }
    }
}
