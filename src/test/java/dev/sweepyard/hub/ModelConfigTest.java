package dev.sweepyard.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.Architecture.TensorRole;
import dev.sweepyard.recipe.Recipe;
import dev.sweepyard.recipe.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelConfigTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "bert       | 'model_type':'t5'                      | Supported: bert, roberta, xlm-roberta, electra, distilbert, gpt2, luke, funnel.",
                "bert       | 'num_attention_heads':5                | its 5 attention heads",
                "luke       | 'entity_emb_size':null                 | a positive 'entity_emb_size'",
                "distilbert | 'activation':'silu'                    | activation 'silu'",
                "gpt2       | 'scale_attn_by_inverse_layer_idx':true | scale_attn_by_inverse_layer_idx: true",
                "gpt2       | 'scale_attn_weights':false             | scale_attn_weights: false",
                "funnel     | 'block_sizes':[]                       | 'block_sizes'",
                "funnel     | 'block_repeats':[1]                    | as many 'block_repeats'",
                "funnel     | 'pooling_type':'min'                   | pooling_type 'min'"
            })
    void refusesWhatItWouldMiscompute(String model, String change, String message) {
        assertThatThrownBy(() -> read(model, change))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void readsGpt2sDefaultsAndIgnoresAnEndTokenOutsideTheTable() throws IOException {
        ModelConfig config = read("gpt2", "'n_inner':null,'eos_token_id':50256,'embd_pdrop':0.3,'attn_pdrop':0.2");
        assertThat(config.feedForwardWidth()).isEqualTo(64);
        assertThat(config.endOfText()).isEmpty();
        assertThat(config.dropouts()).isEqualTo(new ModelConfig.Dropouts(0.3, 0, 0.2, 0, 0));
    }

    @Test
    void tellsBuffersAndOwnTensorsFromTheBaseModel() {
        assertThat(Stream.of(
                                "h.0.attn.bias",
                                "h.11.attn.masked_bias",
                                "h.0.attn.c_attn.bias",
                                "mlp.output.bias",
                                Architecture.OUTPUT_SHIFT)
                        .map(Architecture.GPT2::roleOf))
                .containsExactly(
                        TensorRole.BUFFER, TensorRole.BUFFER, TensorRole.BASE, TensorRole.OTHER, TensorRole.OTHER);
    }

    @Test
    void submissionRefusesWhatTheModelCannotDo() {
        PinnedModel pinned = new Models(HubSettings.from(Map.of("HF_HOME", folder.toString(), "HF_HUB_OFFLINE", "1")))
                .pin("models/gpt2", Fixtures.ROOT, Optional.of(Fixtures.ROOT));
        PinnedModel stored = Json.read(Json.write(pinned), PinnedModel.class);
        Settings settings = Fixtures.settings("{'model_name':'m','mlm_augmentation':true}");
        assertThatThrownBy(() -> Recipe.resolve(Relations.TASK, settings, stored))
                .hasMessageContaining("cannot fill in masked words");
        assertThat(Json.read(
                                "{\"source\":\"m\",\"revision\":\"r\",\"layers\":2,\"max_length\":8,\"layer_weights\":1,\"table_weights\":1}",
                                PinnedModel.class)
                        .limitations())
                .isEmpty();
    }

    private ModelConfig read(String model, String change) throws IOException {
        ObjectNode json = (ObjectNode) Json.MAPPER.readTree(
                Fixtures.model(model).folder().resolve("config.json").toFile());
        json.setAll(Json.read("{" + change.replace('\'', '"') + "}", ObjectNode.class));
        return ModelConfig.read(Files.writeString(folder.resolve("config.json"), json.toString()), model);
    }
}
