package dev.sweepyard.hub;

import com.google.common.collect.ImmutableList;
import dev.sweepyard.data.BadInputException;
import java.nio.file.Path;

/** A folder that holds a pretrained model. */
public record ModelFiles(String name, Path folder) {
    static final String CONFIG = "config.json";
    static final String TOKENIZER = "tokenizer.json";
    static final String WEIGHTS = "model.safetensors";
    static final ImmutableList<String> ALL = ImmutableList.of(CONFIG, TOKENIZER, WEIGHTS);

    public ModelConfig config() {
        return ModelConfig.read(folder.resolve(CONFIG), name);
    }

    public Path tokenizer() {
        return folder.resolve(TOKENIZER);
    }

    public Path weights() {
        return folder.resolve(WEIGHTS);
    }

    static BadInputException missing(String model, String file) {
        return new BadInputException(
                "The model " + model + " has no " + file + ". Sweepyard needs " + String.join(", ", ALL) + ".");
    }
}
