package dev.sweepyard.model;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The rows of LUKE's entity table that stand for the subject, {@code [MASK]}, and for the object, {@code [MASK2]}. */
public record EntityVocabulary(int subject, int object) {
    public static final String FILE = "entity_vocab.json";
    static final String TABLE = "entity_embeddings.entity_embeddings.weight";

    private static final String SUBJECT = "[MASK]";
    private static final String OBJECT = "[MASK2]";
    /** {@code [PAD]}, {@code [UNK]} and {@code [MASK]} come first, in an order that varies between checkpoints. */
    private static final int LEADING_SPECIALS = 3;

    public static EntityVocabulary of(ModelFiles model) {
        return find(model)
                .orElseThrow(() -> new BadInputException(
                        "The weights of %s do not show which entities are %s and %s, as it has been fine-tuned. Put it in a folder together with its %s."
                                .formatted(model.name(), SUBJECT, OBJECT, FILE)));
    }

    /** From the model's {@link #FILE} if that is at hand. It can be 439 MB, so pretrained models do without it. */
    public static Optional<EntityVocabulary> find(ModelFiles model) {
        Path file = model.folder().resolve(FILE);
        return model.config()
                .entities()
                .flatMap(table -> Files.isRegularFile(file)
                        ? Optional.of(read(file, table.vocabulary()))
                        : Scope.call(() -> twinRows(
                                new Checkpoint(model, List.of()).get(TABLE, table.vocabulary(), table.width()))));
    }

    /** A {@link #FILE} of just these two, for a model whose weights no longer show them. */
    public void write(Path folder) throws IOException {
        Files.writeString(folder.resolve(FILE), Json.write(new TreeMap<>(Map.of(SUBJECT, subject, OBJECT, object))));
    }

    /** LUKE's authors make {@code [MASK2]} after pretraining, as a copy of {@code [MASK]} in the fourth row or the last. */
    private static Optional<EntityVocabulary> twinRows(Tensor table) {
        int rows = (int) table.shape()[0];
        IntFunction<float[]> row = index -> table.narrow(index, 1).toFloats();
        List<EntityVocabulary> twins = IntStream.of(LEADING_SPECIALS, rows - 1)
                .filter(copy -> rows > LEADING_SPECIALS)
                .distinct()
                .boxed()
                .flatMap(copy -> IntStream.range(0, LEADING_SPECIALS)
                        .filter(original -> Arrays.equals(row.apply(original), row.apply(copy)))
                        .mapToObj(original -> new EntityVocabulary(original, copy)))
                .toList();
        return twins.size() == 1 ? Optional.of(twins.get(0)) : Optional.empty();
    }

    private static EntityVocabulary read(Path file, int rows) {
        int subject = -1;
        int object = -1;
        // Without Jackson's table of names, which is made for a few keys that repeat.
        JsonFactory factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .build();
        try (JsonParser parser = factory.createParser(file.toFile())) {
            while ((subject < 0 || object < 0) && parser.nextValue() != null) {
                if (SUBJECT.equals(parser.currentName())) {
                    subject = parser.getIntValue();
                } else if (OBJECT.equals(parser.currentName())) {
                    object = parser.getIntValue();
                }
            }
        } catch (IOException e) {
            throw new BadInputException(file + " is not a JSON object of entities and their ids.", e);
        }
        if (Math.min(subject, object) < 0 || Math.max(subject, object) >= rows) {
            throw new BadInputException("%s must give %s and %s ids below %d.".formatted(file, SUBJECT, OBJECT, rows));
        }
        return new EntityVocabulary(subject, object);
    }
}
