package dev.sweepyard.hub;

import java.nio.file.Path;
import java.util.List;

/** A folder that holds a pretrained model. */
public record ModelFiles(String name, Path folder) {
    public static final String CONFIG = "config.json";
    /** The file that makes a folder an export. */
    public static final String MANIFEST = "sweepyard.json";

    public static final String TOKENIZER = "tokenizer.json";
    public static final String WEIGHTS = "model.safetensors";
    /** The weights of an exported run that Transformers would compute differently. */
    public static final String OWN_WEIGHTS = "sweepyard.safetensors";

    public ModelConfig config() {
        return ModelConfig.read(folder.resolve(CONFIG), name);
    }

    /** The one file of weights, or its shards. */
    public List<Path> weights() {
        return Layout.weights(source()).stream().map(folder::resolve).toList();
    }

    FileSource source() {
        return new FileSource.Folder(name, folder);
    }
}
