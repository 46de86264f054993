package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Funnel (Dai et al., 2020), which halves the sequence between its blocks. Without its decoder only the first position
 * can be read. With it, the last block's states are spread over the tokens again and added to the first block's.
 */
final class FunnelEncoder implements Encoder {
    private record Layer(RelativeAttention.Weights attention, LayerBody body) {
        Tensor apply(RelativeAttention over, Tensor asking, Tensor asked, UnaryOperator<Tensor> wanted, Pass pass) {
            return Scope.keep(
                    () -> body.after(wanted.apply(asking), wanted.apply(over.apply(attention, asking, asked)), pass));
        }
    }

    private final ModelConfig config;
    private final ModelConfig.Funnel funnel;
    private final ModelConfig.Dropouts dropouts;
    private final DataType productType;
    private final Embeddings embeddings;
    /** Each block's layers in the order in which they are applied, repeats included. */
    private final List<List<Layer>> blocks = new ArrayList<>();

    private final Optional<List<Layer>> decoder;

    FunnelEncoder(
            WeightSet weights,
            ModelConfig config,
            Embeddings embeddings,
            ModelConfig.Dropouts dropouts,
            boolean decodes) {
        this.config = config;
        this.funnel = config.funnel().orElseThrow();
        this.dropouts = dropouts;
        this.productType = weights.productType();
        this.embeddings = embeddings;
        Function<String, Layer> load = prefix -> new Layer(
                RelativeAttention.Weights.load(weights, config, prefix),
                new LayerBody(weights, config, dropouts, prefix));
        int loaded = 0;
        for (int block = 0; block < funnel.blockSizes().size(); block++) {
            List<Layer> layers = new ArrayList<>();
            for (int within = 0; within < funnel.blockSizes().get(block); within++) {
                layers.addAll(Collections.nCopies(
                        funnel.repeats().get(block), load.apply(LayerNames.prefix(config, loaded++))));
            }
            blocks.add(layers);
        }
        this.decoder = decodes
                ? Optional.of(IntStream.range(0, funnel.decoderLayers().orElseThrow())
                        .mapToObj(index -> load.apply("decoder.layers." + index + "."))
                        .toList())
                : Optional.empty();
    }

    @Override
    public Tensor encode(List<Tokens> inputs, List<int[]> positions, Pass pass) {
        return Scope.keep(() -> {
            PackedBatch batch = new PackedBatch(inputs);
            FunnelLevel tokens = FunnelLevel.of(batch, funnel.pooling());
            FunnelLevel level = tokens;
            List<Tensor> trail = new ArrayList<>(List.of(Scope.keep(() -> embeddings.apply(batch, pass))));
            for (int block = 0; block < blocks.size(); block++) {
                FunnelLevel next = block == 0 ? level : level.halved();
                boolean ends = block == blocks.size() - 1 && decoder.isEmpty();
                Optional<List<int[]>> wanted = ends ? Optional.of(positions) : Optional.empty();
                trail.addAll(run(blocks.get(block), last(trail), level, next, wanted, pass));
                level = next;
            }
            Tensor encoded = last(trail);
            if (decoder.isEmpty()) {
                return encoded;
            }
            // Transformers counts to the first block's end without its repeats.
            Tensor sum = level.spread(encoded, tokens.lanes())
                    .plus(trail.get(funnel.blockSizes().get(0)));
            return decoder.get().isEmpty()
                    ? sum.rows(Tensor.indices(tokens.lanes().slots(positions)))
                    : last(run(decoder.get(), sum, tokens, tokens, Optional.of(positions), pass));
        });
    }

    /** The states after each layer, at the second level. The last holds only the wanted positions, if any are named. */
    private List<Tensor> run(
            List<Layer> layers,
            Tensor input,
            FunnelLevel from,
            FunnelLevel to,
            Optional<List<int[]>> wanted,
            Pass pass) {
        boolean pools = to.stride() > from.stride();
        RelativeAttention within = new RelativeAttention(to, to, config, productType, dropouts, pass);
        UnaryOperator<Tensor> pick = all -> wanted.map(
                        positions -> all.rows(Tensor.indices(to.lanes().slots(positions))))
                .orElse(all);
        List<Tensor> outputs = new ArrayList<>();
        Tensor states = pools ? Scope.keep(() -> from.pool(input, to)) : input;
        for (int index = 0; index < layers.size(); index++) {
            boolean across = index == 0 && pools && funnel.pooling().queriesOnly();
            states = layers.get(index)
                    .apply(
                            across ? new RelativeAttention(to, from, config, productType, dropouts, pass) : within,
                            states,
                            across ? input : states,
                            index == layers.size() - 1 ? pick : all -> all,
                            pass);
            outputs.add(states);
        }
        return outputs;
    }

    private static Tensor last(List<Tensor> states) {
        return states.get(states.size() - 1);
    }
}
