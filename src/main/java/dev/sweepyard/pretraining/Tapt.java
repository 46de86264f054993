package dev.sweepyard.pretraining;

import static dev.sweepyard.recipe.TrainingParameters.BATCH_SIZE;
import static dev.sweepyard.recipe.TrainingParameters.DECAY_MODE;
import static dev.sweepyard.recipe.TrainingParameters.EPOCHS;
import static dev.sweepyard.recipe.TrainingParameters.LEARNING_RATE;
import static dev.sweepyard.recipe.TrainingParameters.MAX_GRAD_NORM;
import static dev.sweepyard.recipe.TrainingParameters.MAX_STEPS;
import static dev.sweepyard.recipe.TrainingParameters.WARMUP_RATIO;
import static dev.sweepyard.recipe.TrainingParameters.WEIGHT_DECAY;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Holdout;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.model.PackedBatch;
import dev.sweepyard.model.Pass;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.recipe.ModelFit;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TaptParameters;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.train.DivergedException;
import dev.sweepyard.train.Forward;
import dev.sweepyard.train.Objective;
import dev.sweepyard.train.Progress;
import dev.sweepyard.train.StageInputs;
import dev.sweepyard.train.StageListener;
import dev.sweepyard.train.StageResult;
import dev.sweepyard.train.Throughput;
import dev.sweepyard.train.TrainingLoop;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Task-adaptive pretraining (Gururangan et al., 2020), for any task. It hands on its last checkpoint. */
public final class Tapt {
    private static final String PERPLEXITY = "tapt_perplexity";
    private static final String BEFORE = PERPLEXITY + "_before";
    private static final double HEAD_WARMUP_RATE = 1e-3;

    /** More held-out sentences than this would sharpen the perplexity little, so the rest are trained on. */
    private static final double MAX_HELD_OUT = 2000;

    private final StageInputs stage;
    private final Settings settings;
    private final long seed;
    private final Exercise exercise;
    private final List<Tokens> text;
    private final List<Cloze> heldOut;
    private final WeightSet weights;
    private final LanguageModel model;
    private double perplexity;
    private double perplexityBefore;
    private int step;

    private Tapt(StageInputs stage) {
        this.stage = stage;
        this.settings = stage.settings();
        this.seed = settings.get(TaptParameters.SEED);
        ModelConfig config = stage.run().model().config();
        new ModelFit(settings, config.limitations()).check();
        Tokenizer tokenizer = stage.run().tokenizers().apply(settings.get(TaptParameters.MAX_LENGTH));
        this.exercise = config.architecture().causal()
                ? new NextToken()
                : new Masking(
                        settings.get(TaptParameters.MASK_PROBABILITY),
                        tokenizer.maskId(),
                        config.vocabulary(),
                        tokenizer.specialIds());
        List<Tokens> sentences = tokenizer.encode(Corpus.of(stage.run())).stream()
                .filter(exercise::suits)
                .toList();
        double share = Math.min(settings.get(TaptParameters.HOLDOUT), MAX_HELD_OUT / sentences.size());
        List<Integer> held = Holdout.choose(
                sentences.stream().map(input -> Ints.asList(input.ids())).toList(), share, seed);
        if (held.isEmpty()) {
            throw new BadInputException(
                    "TAPT needs at least two different sentences that the model's tokenizer knows.");
        }
        this.text = Holdout.without(sentences, held);
        // Masked once, so that perplexities before and after are of the same questions.
        this.heldOut =
                exercise
                        .apply(
                                Holdout.pick(sentences, held),
                                new SplittableRandom(Seeds.derive(seed, "held-out masks")))
                        .stream()
                        .filter(input -> input.positions().length > 0)
                        .toList();
        this.weights = stage.newWeights();
        this.model = new LanguageModel(weights, config, text, seed);
    }

    public static StageResult run(StageInputs stage) {
        return Scope.call(() -> new Tapt(stage).train());
    }

    private StageResult train() {

        TrainingLoop loop = new TrainingLoop(
                weights, objective(this::evaluate), loopSettings(), Seeds.derive(seed, "tapt"), stage.listener());
        if (stage.listener().savepoint().isEmpty()) {
            warmUpHead();
            evaluate(loop.after(0));
            perplexityBefore = perplexity;
        }
        Throughput throughput = loop.run();
        weights.save(stage.checkpoint());
        return new StageResult(
                step,
                Map.of(BEFORE, perplexityBefore, PERPLEXITY, perplexity),
                new double[0][],
                new double[0][],
                throughput);
    }

    /** A random head would send large, meaningless gradients into the encoder, so it learns alone first. */
    private void warmUpHead() {
        int steps = settings.get(TaptParameters.HEAD_WARMUP_STEPS);
        if (steps == 0 || model.hasPretrainedHead()) {
            return;
        }
        StageListener offTheCurve = new StageListener() {
            @Override
            public void report(Progress progress, Map<String, Double> metrics) {}

            @Override
            public void checkWanted() {
                stage.listener().checkStaying();
            }
        };
        // At most three passes, so that a small corpus is not learnt by heart.
        Settings warmup = loopSettings()
                .with(LEARNING_RATE, HEAD_WARMUP_RATE)
                .with(EPOCHS, 3)
                .with(MAX_STEPS, steps);
        weights.trainOnly(model::isInHead);
        new TrainingLoop(weights, objective(progress -> {}), warmup, Seeds.derive(seed, "head warm-up"), offTheCurve)
                .run();
        weights.trainOnly(name -> true);
    }

    private Settings loopSettings() {
        return new Settings(Map.of())
                .with(EPOCHS, settings.get(TaptParameters.EPOCHS))
                .with(MAX_STEPS, settings.find(TaptParameters.MAX_STEPS).orElse(Integer.MAX_VALUE))
                .with(LEARNING_RATE, settings.get(TaptParameters.LEARNING_RATE))
                .with(BATCH_SIZE, settings.get(TaptParameters.BATCH_SIZE))
                .with(WARMUP_RATIO, settings.get(TaptParameters.WARMUP_RATIO))
                .with(WEIGHT_DECAY, settings.get(TaptParameters.WEIGHT_DECAY))
                .with(MAX_GRAD_NORM, settings.get(TaptParameters.MAX_GRAD_NORM))
                .with(DECAY_MODE, TrainingParameters.DecayMode.DECOUPLED);
    }

    private Objective objective(Consumer<Progress> evaluation) {
        return new Objective() {
            @Override
            public int rowCount() {
                return text.size();
            }

            @Override
            public Forward loss(List<Integer> rows, Pass pass) {
                return model.losses(exercise.apply(Holdout.pick(text, rows), pass.random()))
                        .then(Tensor::mean);
            }

            @Override
            public Map<String, Double> counters() {
                return Map.of(BEFORE, perplexityBefore);
            }

            @Override
            public void restore(Map<String, Double> counters) {
                perplexityBefore = requireNonNull(counters.get(BEFORE));
            }

            @Override
            public boolean evaluate(Progress progress) {
                evaluation.accept(progress);
                return true;
            }
        };
    }

    private void evaluate(Progress progress) {
        double sum = 0;
        for (List<Integer> batch : PackedBatch.byLength(Lists.transform(heldOut, Cloze::tokens))) {
            stage.listener().checkStaying();
            sum += Scope.call(() -> model.losses(Holdout.pick(heldOut, batch))
                    .whole(Pass.PREDICTION)
                    .sum()
                    .item());
        }
        step = progress.step();
        perplexity = Math.exp(sum
                / heldOut.stream().mapToInt(input -> input.positions().length).sum());
        DivergedException.unlessFinite(perplexity, step);
        stage.listener().report(progress, Map.of(PERPLEXITY, perplexity));
    }
}
