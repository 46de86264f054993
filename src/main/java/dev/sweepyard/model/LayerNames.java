package dev.sweepyard.model;

import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import java.util.List;

/** What an architecture calls the parts of one of its layers. */
record LayerNames(
        List<String> queryKeyValue,
        String attentionOutput,
        String attentionNorm,
        String expansion,
        String contraction,
        String feedForwardNorm) {

    /** What all the names of a layer start with. Funnel's layers are counted through its blocks. */
    static String prefix(ModelConfig config, int index) {
        return switch (config.architecture()) {
            case BERT, ROBERTA, ELECTRA, LUKE -> "encoder.layer." + index + ".";
            case DISTILBERT -> "transformer.layer." + index + ".";
            case GPT2 -> "h." + index + ".";
            case FUNNEL -> {
                List<Integer> sizes = config.funnel().orElseThrow().blockSizes();
                int block = 0;
                int within = index;
                while (within >= sizes.get(block)) {
                    within -= sizes.get(block++);
                }
                yield "encoder.blocks." + block + "." + within + ".";
            }
        };
    }

    /** They follow the layer's prefix. */
    static LayerNames of(Architecture architecture) {
        return switch (architecture) {
            case BERT, ROBERTA, ELECTRA, LUKE ->
                new LayerNames(
                        List.of("attention.self.query", "attention.self.key", "attention.self.value"),
                        "attention.output.dense",
                        "attention.output.LayerNorm",
                        "intermediate.dense",
                        "output.dense",
                        "output.LayerNorm");
            case DISTILBERT ->
                new LayerNames(
                        List.of("attention.q_lin", "attention.k_lin", "attention.v_lin"),
                        "attention.out_lin",
                        "sa_layer_norm",
                        "ffn.lin1",
                        "ffn.lin2",
                        "output_layer_norm");
            case GPT2 ->
                new LayerNames(List.of("attn.c_attn"), "attn.c_proj", "ln_1", "mlp.c_fc", "mlp.c_proj", "ln_2");
            case FUNNEL ->
                new LayerNames(
                        List.of("attention.q_head", "attention.k_head", "attention.v_head"),
                        "attention.post_proj",
                        "attention.layer_norm",
                        "ffn.linear_1",
                        "ffn.linear_2",
                        "ffn.layer_norm");
        };
    }
}
