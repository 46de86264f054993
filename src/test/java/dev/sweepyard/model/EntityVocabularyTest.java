package dev.sweepyard.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sweepyard.Fixtures;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EntityVocabularyTest {
    @TempDir
    Path folder;

    @Test
    void findsTheMasksOfAPretrainedModelWithoutTheFile() {
        assertThat(EntityVocabulary.of(Fixtures.model("luke"))).isEqualTo(new EntityVocabulary(2, 3));
        assertThat(EntityVocabulary.of(Fixtures.model("mluke"))).isEqualTo(new EntityVocabulary(0, 11));
    }

    @Test
    void aFineTunedModelNeedsTheFile() throws IOException {
        for (String file : List.of("config.json", "tokenizer.json")) {
            Files.copy(Fixtures.model("luke").folder().resolve(file), folder.resolve(file));
        }
        Scope.run(() -> Safetensors.write(
                folder.resolve("model.safetensors"),
                Map.of(
                        EntityVocabulary.TABLE,
                        new Safetensors.Stored(
                                new Initializer(TrainingParameters.HeadInit.NORMAL, 1, 0).matrix("table", 12, 8),
                                DataType.FLOAT32))));
        ModelFiles model = new ModelFiles("tuned", folder);
        Path file = folder.resolve(EntityVocabulary.FILE);
        assertThatThrownBy(() -> EntityVocabulary.of(model)).hasMessageContainingAll("tuned", EntityVocabulary.FILE);

        Files.writeString(file, "\uFEFF{\"[MASK2]\": 1, \"ko:서울\": 4, \"[MASK]\": 7, \"[PAD]\": 0}");
        assertThat(EntityVocabulary.of(model)).isEqualTo(new EntityVocabulary(7, 1));
        Files.writeString(file, "{\"[MASK]\": 2, \"[MASK2]\": 12}");
        assertThatThrownBy(() -> EntityVocabulary.of(model)).hasMessageContaining("ids below 12");
        Files.writeString(file, "{\"[MASK]\": 2, \"[MA");
        assertThatThrownBy(() -> EntityVocabulary.of(model)).hasMessageContaining("not a JSON object");
    }
}
