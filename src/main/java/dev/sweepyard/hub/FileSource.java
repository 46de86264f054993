package dev.sweepyard.hub;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files of one model, in a folder or on the hub. */
interface FileSource {
    long MAX_TEXT_BYTES = 200L << 20;

    /** The model's name, for messages. */
    String name();

    boolean has(String file);

    /** Downloads it if need be. */
    Path get(String file);

    default List<String> lines(String file) {
        return TextFile.read(get(file), describe(file), MAX_TEXT_BYTES)
                .text()
                .lines()
                .toList();
    }

    /** Numbers keep their digits, so that a tokenizer's scores reach its library as they were written. */
    default ObjectNode json(String file) {
        try {
            JsonNode json = Json.MAPPER
                    .reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .readTree(Files.readAllBytes(get(file)));
            if (json instanceof ObjectNode object) {
                return object;
            }
            throw new BadInputException(describe(file) + " is not a JSON object.");
        } catch (IOException e) {
            throw new BadInputException(describe(file) + " is not valid JSON.", e);
        }
    }

    /** How a sentence about the file begins. */
    default String describe(String file) {
        return "The " + file + " of " + name();
    }

    record Folder(String name, Path folder) implements FileSource {
        @Override
        public boolean has(String file) {
            return Files.isRegularFile(folder.resolve(file));
        }

        @Override
        public Path get(String file) {
            return folder.resolve(file);
        }
    }
}
