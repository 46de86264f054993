package dev.sweepyard.hub;

import com.google.common.collect.ImmutableMap;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The model families, with what Transformers calls their parts. */
public enum Architecture {
    BERT("bert.", ImmutableMap.of("bert", "Bert")),
    ROBERTA("roberta.", ImmutableMap.of("roberta", "Roberta", "xlm-roberta", "XLMRoberta")),
    ELECTRA("electra.", ImmutableMap.of("electra", "Electra")),
    DISTILBERT("distilbert.", ImmutableMap.of("distilbert", "DistilBert")),
    GPT2("transformer.", ImmutableMap.of("gpt2", "GPT2")),
    LUKE("luke.", ImmutableMap.of("luke", "Luke")),
    FUNNEL("funnel.", ImmutableMap.of("funnel", "Funnel"));

    /** What a tensor belongs to. */
    public enum TensorRole {
        /** The base model. A task checkpoint stores it after the {@link #tensorPrefix}. */
        BASE,
        /** The library's sequence classifier, or LUKE's pair classifier. */
        CLASSIFICATION_HEAD,
        PRETRAINING_HEAD,
        /** A constant that old checkpoints hold, and that nothing reads. */
        BUFFER,
        /** Sweepyard's own heads and embeddings, and the heads of tasks that it does not have. */
        OTHER
    }

    /** The bias of an output layer that has none in Transformers. It is zero until calibration sets it. */
    public static final String OUTPUT_SHIFT = "output_shift";

    private static final Pattern BUFFERS =
            Pattern.compile("embeddings\\.(position|token_type)_ids|h\\.\\d+\\.attn\\.(masked_)?bias");

    private final String tensorPrefix;
    /** What Transformers' class names start with, by model_type. */
    private final ImmutableMap<String, String> classPrefixes;

    Architecture(String tensorPrefix, ImmutableMap<String, String> classPrefixes) {
        this.tensorPrefix = tensorPrefix;
        this.classPrefixes = classPrefixes;
    }

    /** What task checkpoints put before the names of the base model's tensors. */
    public String tensorPrefix() {
        return tensorPrefix;
    }

    /** Takes one of this family's values of model_type, and an ending such as ForMaskedLM. */
    public String className(String modelType, String ending) {
        return classPrefixes.get(modelType) + ending;
    }

    /** The name of the word embeddings. */
    public String wordTable() {
        return this == GPT2 ? "wte.weight" : "embeddings.word_embeddings.weight";
    }

    /** Whether a token sees only those before it. */
    public boolean causal() {
        return this == GPT2;
    }

    /** Takes a name without the {@link #tensorPrefix}. */
    public TensorRole roleOf(String tensor) {
        String module = tensor.split("\\.", 2)[0];
        if (BUFFERS.matcher(tensor).matches()) {
            return TensorRole.BUFFER;
        } else if (baseModules().contains(module)) {
            return TensorRole.BASE;
        } else if (classificationModules().contains(module)) {
            return TensorRole.CLASSIFICATION_HEAD;
        }
        return pretrainingModules().contains(module) ? TensorRole.PRETRAINING_HEAD : TensorRole.OTHER;
    }

    private Set<String> baseModules() {
        return switch (this) {
            case BERT, ROBERTA -> Set.of("embeddings", "encoder", "pooler");
            case ELECTRA -> Set.of("embeddings", "embeddings_project", "encoder");
            case DISTILBERT -> Set.of("embeddings", "transformer");
            case GPT2 -> Set.of("wte", "wpe", "h", "ln_f");
            case LUKE -> Set.of("embeddings", "entity_embeddings", "encoder", "pooler");
            case FUNNEL -> Set.of("embeddings", "encoder", "decoder");
        };
    }

    private Set<String> classificationModules() {
        return switch (this) {
            case BERT, ROBERTA, ELECTRA, LUKE, FUNNEL -> Set.of("classifier");
            case DISTILBERT -> Set.of("pre_classifier", "classifier");
            case GPT2 -> Set.of("score");
        };
    }

    private Set<String> pretrainingModules() {
        return switch (this) {
            case BERT -> Set.of("cls");
            case ROBERTA, GPT2 -> Set.of("lm_head");
            case ELECTRA -> Set.of("generator_predictions", "generator_lm_head", "discriminator_predictions");
            case DISTILBERT -> Set.of("vocab_transform", "vocab_layer_norm", "vocab_projector");
            case LUKE -> Set.of("lm_head", "entity_predictions");
            case FUNNEL -> Set.of("lm_head", "discriminator_predictions");
        };
    }

    static Optional<Architecture> of(String modelType) {
        return Arrays.stream(values())
                .filter(family -> family.classPrefixes.containsKey(modelType))
                .findFirst();
    }

    static List<String> supportedTypes() {
        return Arrays.stream(values())
                .flatMap(family -> family.classPrefixes.keySet().stream())
                .toList();
    }
}
