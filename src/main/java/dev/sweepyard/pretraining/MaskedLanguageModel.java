package dev.sweepyard.pretraining;

import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.model.Activations;
import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.model.Encoder;
import dev.sweepyard.model.Initializer;
import dev.sweepyard.model.LayerNorm;
import dev.sweepyard.model.Linear;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.model.Weight;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.model.WordTable;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.train.Forward;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** An encoder with its architecture's masked-LM head, whose output layer is the word table. */
final class MaskedLanguageModel {
    private record Names(String dense, String norm, String bias) {
        static Names of(Architecture architecture) {
            return switch (architecture) {
                case BERT ->
                    new Names(
                            "cls.predictions.transform.dense",
                            "cls.predictions.transform.LayerNorm",
                            "cls.predictions.bias");
                case ROBERTA -> new Names("lm_head.dense", "lm_head.layer_norm", "lm_head.bias");
                case ELECTRA ->
                    new Names(
                            "generator_predictions.dense", "generator_predictions.LayerNorm", "generator_lm_head.bias");
            };
        }
    }

    private final Names names;
    private final boolean pretrainedHead;
    private final DataType productType;
    private final WordTable.Tied words;
    private final Encoder encoder;
    private final Linear dense;
    private final ModelConfig.Activation activation;
    private final LayerNorm norm;
    private final Weight bias;

    /** A new head's bias starts at the tokens' log frequencies in the text, which it would take long to learn. */
    MaskedLanguageModel(WeightSet weights, ModelConfig config, List<Tokens> text, long seed) {
        names = Names.of(config.architecture());
        pretrainedHead = hasHead(weights.source(), config);
        productType = weights.productType();
        words = WordTable.Tied.load(weights, config);
        encoder = new Encoder(weights, config, words, config.dropouts());
        Initializer initializer = new Initializer(TrainingParameters.HeadInit.NORMAL, config.initializerRange(), seed);
        dense = Linear.ofHead(weights, config.width(), config.embeddingWidth(), names.dense(), initializer);
        activation = config.architecture() == Architecture.BERT ? config.activation() : ModelConfig.Activation.GELU;
        norm = LayerNorm.ofHead(weights, names.norm(), config.embeddingWidth(), config.normEpsilon());
        bias = weights.loadOrCreate(
                names.bias(), productType, () -> logFrequencies(text, config.vocabulary()), config.vocabulary());
    }

    static boolean hasHead(Checkpoint checkpoint, ModelConfig config) {
        return checkpoint.has(Names.of(config.architecture()).dense() + ".weight");
    }

    boolean hasPretrainedHead() {
        return pretrainedHead;
    }

    boolean isInHead(String weight) {
        return Stream.of(names.dense(), names.norm(), names.bias()).anyMatch(weight::startsWith);
    }

    /** It ends in the loss at each hidden token, [hidden tokens]. */
    Forward losses(List<Masking.Masked> inputs) {
        int[] answers = inputs.stream()
                .flatMapToInt(input -> Arrays.stream(input.answers()))
                .toArray();
        return logits(inputs).then(logits -> logits.crossEntropy(Tensor.indices(answers), 0));
    }

    /** It ends in [hidden tokens, vocabulary]. Logits are computed nowhere else. */
    Forward logits(List<Masking.Masked> inputs) {
        return new Forward(
                encoder,
                inputs.stream().map(Masking.Masked::tokens).toList(),
                inputs.stream().map(Masking.Masked::positions).toList(),
                states -> norm.apply(Activations.apply(activation, dense.apply(states)))
                        .to(productType)
                        .linear(words.table().value(), bias.value())
                        .to(DataType.FLOAT32));
    }

    private static Tensor logFrequencies(List<Tokens> text, int vocabulary) {
        int[] counts = new int[vocabulary];
        text.forEach(input -> Arrays.stream(input.ids()).forEach(id -> counts[id]++));
        // The tokens never seen share the mass of those seen once (Good and Turing).
        double unseen = Math.max(1, (double)
                        Arrays.stream(counts).filter(count -> count == 1).count())
                / vocabulary;
        float[] logs = new float[vocabulary];
        for (int id = 0; id < vocabulary; id++) {
            logs[id] = (float) Math.log(counts[id] + unseen);
        }
        return Tensor.of(logs);
    }
}
