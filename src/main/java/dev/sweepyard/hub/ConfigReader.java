package dev.sweepyard.hub;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.ModelConfig.Activation;
import dev.sweepyard.hub.ModelConfig.Dropouts;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads each family's {@code config.json}, with Transformers' defaults, and refuses variants that would be miscomputed. */
record ConfigReader(JsonNode json, String model) {
    private static final double DROPOUT = 0.1;
    private static final Set<String> FUNNELS_WITHOUT_DECODER =
            Set.of("FunnelBaseModel", "FunnelForSequenceClassification", "FunnelForMultipleChoice");

    ModelConfig read() {
        String type = json.path("model_type").asText();
        Architecture architecture = Architecture.of(type)
                .orElseThrow(() -> new BadInputException("%s has model_type '%s'. Supported: %s."
                        .formatted(model, type, String.join(", ", Architecture.supportedTypes()))));
        ModelConfig config = switch (architecture) {
            case BERT, ROBERTA, ELECTRA, LUKE -> likeBert(architecture);
            case DISTILBERT -> distilBert();
            case GPT2 -> gpt2();
            case FUNNEL -> funnel();
        };
        if (config.funnel().isEmpty() && config.width() % config.heads() != 0) {
            throw invalid("a width that its " + config.heads() + " attention heads divide");
        }
        return config;
    }

    private ModelConfig likeBert(Architecture architecture) {
        if (!json.path("position_embedding_type").asText("absolute").equals("absolute") || flag("is_decoder", false)) {
            throw new BadInputException(model + " is a decoder or has relative positions, which are not supported.");
        }
        boolean luke = architecture == Architecture.LUKE;
        double hidden = number("hidden_dropout_prob", DROPOUT);
        return new ModelConfig(
                architecture,
                size("vocab_size"),
                size(architecture == Architecture.ELECTRA ? "embedding_size" : "hidden_size"),
                size("hidden_size"),
                size("intermediate_size"),
                size("num_hidden_layers"),
                size("num_attention_heads"),
                size("max_position_embeddings"),
                luke || architecture == Architecture.ROBERTA
                        ? json.path("pad_token_id").asInt(1) + 1
                        : 0,
                json.path("type_vocab_size").asInt(2),
                activation("hidden_act", "gelu"),
                number("layer_norm_eps", 1e-12),
                number("initializer_range", 0.02),
                new Dropouts(
                        hidden,
                        hidden,
                        number("attention_probs_dropout_prob", DROPOUT),
                        0,
                        number("classifier_dropout", hidden)),
                Optional.empty(),
                luke
                        ? Optional.of(new ModelConfig.Entities(
                                size("entity_vocab_size"),
                                size("entity_emb_size"),
                                flag("use_entity_aware_attention", true)))
                        : Optional.empty(),
                Optional.empty());
    }

    private ModelConfig distilBert() {
        double hidden = number("dropout", DROPOUT);
        return new ModelConfig(
                Architecture.DISTILBERT,
                size("vocab_size"),
                size("dim"),
                size("dim"),
                size("hidden_dim"),
                size("n_layers"),
                size("n_heads"),
                size("max_position_embeddings"),
                0,
                0,
                activation("activation", "gelu"),
                1e-12,
                number("initializer_range", 0.02),
                new Dropouts(
                        hidden, hidden, number("attention_dropout", DROPOUT), 0, number("seq_classif_dropout", 0.2)),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }

    private ModelConfig gpt2() {
        requireFlag("scale_attn_weights", true);
        requireFlag("scale_attn_by_inverse_layer_idx", false);
        int vocabulary = size("vocab_size");
        int width = size("n_embd");
        double hidden = number("resid_pdrop", DROPOUT);
        return new ModelConfig(
                Architecture.GPT2,
                vocabulary,
                width,
                width,
                size("n_inner", 4 * width),
                size("n_layer"),
                size("n_head"),
                size("n_positions"),
                0,
                0,
                activation("activation_function", "gelu_new"),
                number("layer_norm_epsilon", 1e-5),
                number("initializer_range", 0.02),
                new Dropouts(number("embd_pdrop", DROPOUT), hidden, number("attn_pdrop", DROPOUT), 0, hidden),
                // Many configs keep the English model's id, which lies outside their table.
                Optional.of(json.path("eos_token_id").asInt(-1)).filter(id -> id >= 0 && id < vocabulary),
                Optional.empty(),
                Optional.empty());
    }

    /** Its two values of {@code attention_type} compute the same thing. */
    private ModelConfig funnel() {
        List<Integer> blocks = sizes("block_sizes");
        List<Integer> repeats =
                json.hasNonNull("block_repeats") ? sizes("block_repeats") : Collections.nCopies(blocks.size(), 1);
        if (repeats.size() != blocks.size()) {
            throw invalid("as many 'block_repeats' as 'block_sizes'");
        }
        String pooling = json.path("pooling_type").asText("mean");
        if (!Set.of("mean", "max").contains(pooling)) {
            throw new BadInputException(model + " has pooling_type '" + pooling + "'. Supported: mean, max.");
        }
        boolean firstApart = flag("separate_cls", true);
        boolean decoder = !FUNNELS_WITHOUT_DECODER.contains(
                json.path("architectures").path(0).asText());
        int width = size("d_model");
        double hidden = number("hidden_dropout", DROPOUT);
        return new ModelConfig(
                Architecture.FUNNEL,
                size("vocab_size"),
                width,
                width,
                size("d_inner"),
                blocks.stream().mapToInt(layers -> layers).sum(),
                size("n_head"),
                size("max_position_embeddings", 512),
                0,
                3,
                activation("hidden_act", "gelu_new"),
                number("layer_norm_eps", 1e-9),
                // Its initializer_range is for the attention's biases; dense layers start by their size.
                number("initializer_std", Math.sqrt(0.5 / width)),
                new Dropouts(
                        hidden, hidden, number("attention_dropout", DROPOUT), number("activation_dropout", 0), hidden),
                Optional.empty(),
                Optional.empty(),
                Optional.of(new ModelConfig.Funnel(
                        blocks,
                        repeats,
                        decoder ? Optional.of(json.path("num_decoder_layers").asInt(2)) : Optional.empty(),
                        size("d_head"),
                        new ModelConfig.Pooling(
                                pooling.equals("max"),
                                firstApart,
                                firstApart && flag("truncate_seq", true),
                                flag("pool_q_only", true)))));
    }

    private Activation activation(String key, String fallback) {
        String name = json.path(key).asText(fallback);
        return Arrays.stream(Activation.values())
                .filter(known -> known.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "%s has %s '%s'. Supported: gelu, gelu_new, relu.".formatted(model, key, name)));
    }

    private int size(String key) {
        if (json.path(key).asInt() < 1) {
            throw invalid("a positive '" + key + "'");
        }
        return json.path(key).asInt();
    }

    private int size(String key, int fallback) {
        return json.hasNonNull(key) ? size(key) : fallback;
    }

    private List<Integer> sizes(String key) {
        List<Integer> sizes = json.path(key).valueStream().map(JsonNode::asInt).toList();
        if (sizes.isEmpty() || Collections.min(sizes) < 1) {
            throw invalid("a list of positive '" + key + "'");
        }
        return sizes;
    }

    private double number(String key, double fallback) {
        return json.path(key).asDouble(fallback);
    }

    private boolean flag(String key, boolean fallback) {
        return json.path(key).asBoolean(fallback);
    }

    private void requireFlag(String key, boolean supported) {
        if (flag(key, supported) != supported) {
            throw new BadInputException("%s has %s: %s, which is not supported.".formatted(model, key, !supported));
        }
    }

    private BadInputException invalid(String need) {
        return new BadInputException("The config.json of " + model + " needs " + need + ".");
    }
}
