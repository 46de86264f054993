package dev.sweepyard.hub;

import java.nio.file.Path;
import java.util.List;

/** A folder that holds a pretrained model. */
public record ModelFiles(String name, Path folder) {
    static final String CONFIG = "config.json";
    static final String TOKENIZER = "tokenizer.json";
    static final String WEIGHTS = "model.safetensors";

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
