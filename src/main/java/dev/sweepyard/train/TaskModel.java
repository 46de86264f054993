package dev.sweepyard.train;

import static dev.sweepyard.recipe.TrainingParameters.DROPOUT;

import com.google.common.collect.Lists;
import dev.sweepyard.data.Holdout;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.model.AnchorHead;
import dev.sweepyard.model.Encoder;
import dev.sweepyard.model.EntityPairHead;
import dev.sweepyard.model.EntityVocabulary;
import dev.sweepyard.model.ExtendedTable;
import dev.sweepyard.model.Head;
import dev.sweepyard.model.Initializer;
import dev.sweepyard.model.LibraryHead;
import dev.sweepyard.model.LstmHead;
import dev.sweepyard.model.MlpHead;
import dev.sweepyard.model.PackedBatch;
import dev.sweepyard.model.Pass;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.model.UsedRowsTable;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.model.WordTable;
import dev.sweepyard.recipe.ModelFit;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.Cores;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** An encoder with a task's head, set up for one fine-tuning stage. */
record TaskModel(WeightSet weights, WordTable words, Encoder encoder, Head head) {

    static TaskModel load(StageInputs stage, Task task) {
        return load(stage, task, Lists.transform(task.trainingExamples(), Example::tokens));
    }

    /** A model that will only predict needs no training inputs. */
    static TaskModel load(StageInputs stage, Task task, List<Tokens> trainingInputs) {
        return load(stage.newWeights(), stage.run().model().config(), stage.settings(), task, trainingInputs);
    }

    static TaskModel load(
            WeightSet weights, ModelConfig config, Settings settings, Task task, List<Tokens> trainingInputs) {
        new ModelFit(settings, config.limitations()).checkHead();
        // An L2 penalty gives unused rows a gradient too, which Adam scales differently for each.
        boolean everyRowMoves = settings.get(TrainingParameters.DECAY_MODE) == TrainingParameters.DecayMode.L2
                && settings.get(TrainingParameters.WEIGHT_DECAY) > 0;
        WordTable words = new ExtendedTable(
                everyRowMoves ? WordTable.whole(weights, config) : new UsedRowsTable(weights, config, trainingInputs),
                weights,
                config,
                task.embeddingAdditions(),
                settings.get(TrainingParameters.SEED));
        ModelConfig.Dropouts dropouts = dropouts(settings, config.dropouts());
        TrainingParameters.HeadKind kind = settings.get(TrainingParameters.HEAD);
        Optional<EntityVocabulary> entities = task.embeddingAdditions().entities();
        Encoder encoder =
                Encoder.load(weights, config, words, dropouts, new Encoder.Use(ModelFit.readsTokens(kind), entities));
        Initializer initializer = new Initializer(
                settings.get(TrainingParameters.HEAD_INIT),
                config.initializerRange(),
                settings.get(TrainingParameters.SEED));
        Head head = switch (kind) {
            case LSTM, BILSTM ->
                new LstmHead(
                        weights,
                        config.width(),
                        kind == TrainingParameters.HeadKind.BILSTM,
                        task.outputCount(),
                        dropouts.head(),
                        initializer);
            case ENTITY_START ->
                new AnchorHead(weights, config.width(), task.outputCount(), dropouts.head(), initializer);
            case LIBRARY ->
                entities.isPresent()
                        ? new EntityPairHead(
                                weights, config.width(), task.outputCount(), dropouts.hidden(), initializer)
                        : new LibraryHead(weights, config, task.outputCount(), dropouts.head(), initializer);
            case MLP ->
                new MlpHead(
                        weights,
                        config,
                        settings.get(TrainingParameters.HEAD_WIDTHS),
                        task.outputCount(),
                        settings.get(TrainingParameters.HEAD_BATCH_NORM),
                        dropouts.head(),
                        initializer);
        };
        weights.trainOnly(Encoder.lowerPart(
                        config,
                        settings.get(TrainingParameters.FREEZE_EMBEDDINGS),
                        settings.get(TrainingParameters.FREEZE_LAYERS))
                .negate());
        return new TaskModel(weights, words, encoder, head);
    }

    private static ModelConfig.Dropouts dropouts(Settings settings, ModelConfig.Dropouts pretrained) {
        Optional<Double> hidden =
                settings.find(TrainingParameters.HIDDEN_DROPOUT).or(() -> settings.find(DROPOUT));
        Optional<Double> attention =
                settings.find(TrainingParameters.ATTENTION_DROPOUT).or(() -> settings.find(DROPOUT));
        return pretrained.replacedBy(hidden, attention);
    }

    /** It ends in [inputs, outputs]. */
    Forward forward(List<Tokens> inputs, Pass pass) {
        return new Forward(
                encoder,
                inputs,
                inputs.stream().map(head::positions).toList(),
                states -> head.apply(inputs, states, pass));
    }

    /** [inputs][outputs], in the order of the inputs. */
    double[][] predict(List<Tokens> inputs, BatchListener listener) {
        return inputs.isEmpty() ? new double[0][] : weights.predicting(() -> predictAsArranged(inputs, listener));
    }

    /** For a model whose weights stay arranged for prediction. */
    double[][] predictAsArranged(List<Tokens> inputs, BatchListener listener) {
        double[][] outputs = new double[inputs.size()][];
        List<List<Integer>> batches = PackedBatch.byLength(inputs);
        AtomicInteger begun = new AtomicInteger();
        Cores.forEach(batches, () -> listener.reached(begun.getAndIncrement(), batches.size()), batch -> {
            float[] flat = forward(Holdout.pick(inputs, batch), Pass.PREDICTION)
                    .whole(Pass.PREDICTION)
                    .toFloats();
            int width = flat.length / batch.size();
            for (int row = 0; row < batch.size(); row++) {
                outputs[batch.get(row)] = IntStream.range(row * width, (row + 1) * width)
                        .mapToDouble(i -> flat[i])
                        .toArray();
            }
        });
        listener.reached(batches.size(), batches.size());
        return outputs;
    }
}
