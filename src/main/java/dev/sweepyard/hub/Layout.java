package dev.sweepyard.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.sweepyard.data.BadInputException;
import java.util.List;
import java.util.stream.Stream;

/** Chooses the files that a model is read from. No others are downloaded, or count towards a folder's revision. */
final class Layout {
    private static final String INDEX = ".index.json";
    /** The preferred first. */
    private static final ImmutableList<String> WEIGHTS = ImmutableList.of(
            ModelFiles.WEIGHTS,
            ModelFiles.WEIGHTS + INDEX,
            "pytorch_model.bin",
            "pytorch_model.bin" + INDEX,
            ModelFiles.OWN_WEIGHTS);

    private Layout() {}

    /** A folder's revision is a hash of these in this order. */
    static List<String> files(FileSource model) {
        return Stream.of(withoutWeights(model), List.of(weightsEntry(model)), weights(model))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    /** Enough to tokenise. */
    static List<String> withoutWeights(FileSource model) {
        if (!model.has(ModelFiles.CONFIG) && model.has(ModelFiles.MANIFEST)) {
            throw new BadInputException(model.name() + " is an export of several runs. Name one of the folders in it.");
        }
        require(model, ModelFiles.CONFIG);
        return Stream.concat(Stream.of(ModelFiles.CONFIG), tokenizer(model).stream())
                .toList();
    }

    /** The one file of weights, or its shards. */
    static List<String> weights(FileSource model) {
        String entry = weightsEntry(model);
        if (!entry.endsWith(INDEX)) {
            return List.of(entry);
        }
        List<String> shards = model.json(entry)
                .path("weight_map")
                .valueStream()
                .map(JsonNode::asText)
                .distinct()
                .sorted()
                .toList();
        if (shards.isEmpty()) {
            throw new BadInputException(model.describe(entry) + " names no shards in its weight_map.");
        }
        for (String shard : shards) {
            // It becomes a path and part of a URL.
            if (!shard.matches("\\w[\\w.-]{0,200}")) {
                throw new BadInputException(
                        model.describe(entry) + " names the shard '" + shard + "', which is not a file beside it.");
            }
            require(model, shard);
        }
        return shards;
    }

    private static String weightsEntry(FileSource model) {
        return WEIGHTS.stream()
                .filter(model::has)
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "The model %s has no model.safetensors or pytorch_model.bin, whole or in shards."
                                .formatted(model.name())));
    }

    private static List<String> tokenizer(FileSource model) {
        if (model.has(ModelFiles.TOKENIZER)) {
            return List.of(ModelFiles.TOKENIZER);
        }
        TokenizerKind kind = TokenizerKind.of(model, new TokenizerSettings(model));
        return Stream.concat(
                        kind.files().stream(), TokenizerSettings.FILES.stream().filter(model::has))
                .toList();
    }

    private static void require(FileSource model, String file) {
        if (!model.has(file)) {
            throw new BadInputException("The model " + model.name() + " has no " + file + ".");
        }
    }
}
