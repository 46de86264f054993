package dev.sweepyard.model;

import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Funnel's attention from one level to another, or to itself. A score has three terms: for the key's content, for its
 * distance, and for whether it is in the query's segment. An instance holds what the layers of a block share.
 */
final class RelativeAttention {
    /** The segment id that Funnel's tokenizer gives the first token, which so belongs to every segment. */
    private static final int EVERY_SEGMENT = 2;

    private static final double LONGEST_WAVE = 10_000;

    /**
     * One layer's weights. Each term adds a bias of its own, [heads, headWidth], to the queries.
     *
     * @param distanceKeys [width, heads, headWidth]: turns a distance's sinusoids into a key
     * @param segmentKeys [2, heads, headWidth]: the keys of another segment and of the same
     */
    record Weights(
            Weight query,
            Linear keyValue,
            Weight contentBias,
            Weight distanceBias,
            Weight distanceKeys,
            Weight segmentBias,
            Weight segmentKeys) {
        static Weights load(WeightSet weights, ModelConfig config, String layer) {
            List<String> names = LayerNames.of(config.architecture()).queryKeyValue();
            int heads = config.heads();
            int headWidth = config.headWidth();
            DataType type = weights.productType();
            Function<String, List<String>> own = name -> List.of(layer + "attention." + name);
            return new Weights(
                    weights.load(
                            List.of(layer + names.get(0) + ".weight"), type, (long) heads * headWidth, config.width()),
                    Linear.load(weights, config.width(), heads * headWidth, layer + names.get(1), layer + names.get(2)),
                    weights.load(own.apply("r_w_bias"), type, heads, headWidth),
                    weights.load(own.apply("r_r_bias"), type, heads, headWidth),
                    weights.load(own.apply("r_kernel"), type, config.width(), heads, headWidth),
                    weights.load(own.apply("r_s_bias"), type, heads, headWidth),
                    weights.load(own.apply("seg_embed"), type, 2, heads, headWidth));
        }
    }

    private final LaneAttention attention;
    private final ModelConfig config;
    private final DataType type;
    private final Lanes queries;
    private final int keyLength;
    private final Pass pass;
    private final double dropout;
    private final Tensor sinusoids; // [distances, width]
    // The rest are [query slots, keyLength]. The masks are 1 where a term applies.
    private final Tensor distanceRows;
    private final Tensor placed;
    private final Tensor sameSegment;
    private final Tensor otherSegment;

    RelativeAttention(
            FunnelLevel from,
            FunnelLevel to,
            ModelConfig config,
            DataType type,
            ModelConfig.Dropouts dropouts,
            Pass pass) {
        this.attention = new LaneAttention(from.lanes(), to.lanes(), config, type);
        this.config = config;
        this.type = type;
        this.queries = from.lanes();
        this.keyLength = to.lanes().length();
        this.pass = pass;
        this.dropout = dropouts.attention();
        int reach = Lanes.roomFor(to.lanes().sizes());
        this.sinusoids = Scope.keep(() -> pass.dropout(sinusoids(reach, to.stride(), config.width()), dropouts.hidden())
                .to(type));

        int[] queryPlaces = from.places(to.stride());
        int[] keyPlaces = to.places(to.stride());
        int[] querySegments = from.segments();
        int[] keySegments = to.segments();
        int[] rows = new int[queryPlaces.length * keyLength];
        float[] same = new float[rows.length];
        float[] other = new float[rows.length];
        for (int cell = 0; cell < rows.length; cell++) {
            int query = cell / keyLength;
            int key = query / queries.length() * keyLength + cell % keyLength;
            if (queryPlaces[query] >= 0 && keyPlaces[key] >= 0) {
                rows[cell] = reach + queryPlaces[query] - keyPlaces[key];
                boolean together = querySegments[query] == keySegments[key]
                        || querySegments[query] == EVERY_SEGMENT
                        || keySegments[key] == EVERY_SEGMENT;
                (together ? same : other)[cell] = 1;
            }
        }
        this.distanceRows = Tensor.indices(rows).reshape(-1, keyLength);
        this.sameSegment = Tensor.of(same, queryPlaces.length, keyLength).to(type);
        this.otherSegment = Tensor.of(other, queryPlaces.length, keyLength).to(type);
        this.placed = sameSegment.plus(otherSegment);
    }

    /** The states that ask and those that are asked, to [query slots, heads * headWidth]. */
    Tensor apply(Weights weights, Tensor asking, Tensor asked) {
        int heads = config.heads();
        Tensor query = asking.to(type).linear(weights.query().value()).reshape(-1, heads, config.headWidth());
        List<Tensor> keyValue = attention.byHead(weights.keyValue().apply(asked), 2);

        Tensor distanceKeys = sinusoids
                .matmul(weights.distanceKeys().value().reshape(config.width(), -1))
                .reshape(-1, heads, config.headWidth());
        Tensor byDistance = products(query.plus(weights.distanceBias().value()), distanceKeys)
                .gather(distanceRows.expand(heads, -1, keyLength));
        List<Tensor> bySegment = products(
                        query.plus(weights.segmentBias().value()),
                        weights.segmentKeys().value())
                .reshape(heads, -1, 2, 1)
                .unbind(2);
        Tensor relative = byDistance
                .times(placed)
                .plus(bySegment.get(0).times(otherSegment))
                .plus(bySegment.get(1).times(sameSegment)) // [heads, query slots, keyLength]
                .reshape(heads, queries.count(), -1, keyLength)
                .transpose(0, 1)
                .reshape(-1, queries.length(), keyLength);

        Tensor scores = attention.scores(
                attention.barrier().plus(relative, attention.scale()),
                attention.byHead(query.plus(weights.contentBias().value()), 1).get(0),
                keyValue.get(0));
        return attention.mix(scores, keyValue.get(1), pass, dropout);
    }

    /** [queries, heads, headWidth] and [keys, heads, headWidth] to [heads, queries, keys]. */
    private static Tensor products(Tensor queries, Tensor keys) {
        return queries.transpose(0, 1).matmul(keys.transpose(0, 1).transpose(1, 2));
    }

    /** Of the distances from -reach to reach steps, the last left out: all the sines, then all the cosines. */
    private static Tensor sinusoids(int reach, int step, int width) {
        float[] frequencies = new float[width / 2];
        for (int index = 0; index < frequencies.length; index++) {
            frequencies[index] = (float) Math.pow(LONGEST_WAVE, -(double) index / frequencies.length);
        }
        Tensor angles = Tensor.indices(IntStream.range(-reach, reach)
                        .map(distance -> distance * step)
                        .toArray())
                .reshape(-1, 1)
                .times(Tensor.of(frequencies));
        return Tensor.sideBySide(List.of(angles.sin(), angles.cos()));
    }
}
