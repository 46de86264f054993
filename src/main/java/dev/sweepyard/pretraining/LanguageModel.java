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
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** An encoder with its architecture's language-model head, whose output layer is the word table. */
final class LanguageModel {
    private record TransformNames(String dense, String norm) {}

    /** Funnel's head is only a bias, and GPT-2's has no weights of its own. */
    private record Names(Optional<TransformNames> transform, Optional<String> bias) {
        Names(String dense, String norm, String bias) {
            this(Optional.of(new TransformNames(dense, norm)), Optional.of(bias));
        }

        static Names of(Architecture architecture) {
            return switch (architecture) {
                case BERT ->
                    new Names(
                            "cls.predictions.transform.dense",
                            "cls.predictions.transform.LayerNorm",
                            "cls.predictions.bias");
                case ROBERTA, LUKE -> new Names("lm_head.dense", "lm_head.layer_norm", "lm_head.bias");
                case ELECTRA ->
                    new Names(
                            "generator_predictions.dense", "generator_predictions.LayerNorm", "generator_lm_head.bias");
                case DISTILBERT -> new Names("vocab_transform", "vocab_layer_norm", "vocab_projector.bias");
                case FUNNEL -> new Names(Optional.empty(), Optional.of("lm_head.bias"));
                case GPT2 -> new Names(Optional.empty(), Optional.empty());
            };
        }
    }

    /** Transformers may save LUKE's bias under this name alone. */
    private static final String LUKE_BIAS = "lm_head.decoder.bias";

    private final Architecture architecture;
    private final boolean pretrainedHead;
    private final DataType productType;
    private final WordTable.Tied words;
    private final Encoder encoder;
    private final UnaryOperator<Tensor> transform;
    private final Optional<Weight> bias;

    /** A new head's bias starts at the tokens' log frequencies in the text, which it would take long to learn. */
    LanguageModel(WeightSet weights, ModelConfig config, List<Tokens> text, long seed) {
        architecture = config.architecture();
        Names names = Names.of(architecture);
        pretrainedHead = hasHead(weights.source(), config);
        productType = weights.productType();
        words = WordTable.Tied.load(weights, config);
        encoder = Encoder.load(weights, config, words, config.dropouts(), new Encoder.Use(true, Optional.empty()));
        transform = names.transform()
                .map(layer -> transform(weights, config, layer, seed))
                .orElse(states -> states);
        Supplier<Tensor> freshBias =
                () -> architecture == Architecture.LUKE && weights.source().has(LUKE_BIAS)
                        ? weights.source().get(LUKE_BIAS, config.vocabulary()).copy()
                        : logFrequencies(text, config.vocabulary());
        bias = names.bias().map(name -> weights.loadOrCreate(name, productType, freshBias, config.vocabulary()));
    }

    static boolean hasHead(Checkpoint checkpoint, ModelConfig config) {
        Names names = Names.of(config.architecture());
        return names.transform()
                .map(layer -> layer.dense() + ".weight")
                .or(names::bias)
                .map(checkpoint::has)
                .orElse(true);
    }

    boolean hasPretrainedHead() {
        return pretrainedHead;
    }

    boolean isInHead(String weight) {
        return architecture.roleOf(weight) == Architecture.TensorRole.PRETRAINING_HEAD;
    }

    /** It ends in the loss at each position, [positions]. */
    Forward losses(List<Cloze> inputs) {
        int[] answers = inputs.stream()
                .flatMapToInt(input -> Arrays.stream(input.answers()))
                .toArray();
        return logits(inputs).then(logits -> logits.crossEntropy(Tensor.indices(answers), 0));
    }

    /** It ends in [positions, vocabulary]. Logits are computed nowhere else. */
    Forward logits(List<Cloze> inputs) {
        return new Forward(
                encoder,
                inputs.stream().map(Cloze::tokens).toList(),
                inputs.stream().map(Cloze::positions).toList(),
                states -> {
                    Tensor input = transform.apply(states).to(productType);
                    Tensor table = words.table().value();
                    return bias.map(shift -> input.linear(table, shift.value()))
                            .orElseGet(() -> input.linear(table))
                            .to(DataType.FLOAT32);
                });
    }

    private static UnaryOperator<Tensor> transform(
            WeightSet weights, ModelConfig config, TransformNames names, long seed) {
        Initializer initializer = new Initializer(TrainingParameters.HeadInit.NORMAL, config.initializerRange(), seed);
        Linear dense = Linear.ofHead(weights, config.width(), config.embeddingWidth(), names.dense(), initializer);
        LayerNorm norm = LayerNorm.ofHead(weights, names.norm(), config.embeddingWidth(), config.normEpsilon());
        ModelConfig.Activation activation =
                Set.of(Architecture.BERT, Architecture.DISTILBERT).contains(config.architecture())
                        ? config.activation()
                        : ModelConfig.Activation.GELU;
        return states -> norm.apply(Activations.apply(activation, dense.apply(states)));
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
