package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sweepyard.Curve;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Folders;
import dev.sweepyard.Parity;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Row;
import dev.sweepyard.hub.DownloadListener;
import dev.sweepyard.hub.HubSettings;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.hub.Models;
import dev.sweepyard.model.Pass;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.similarity.SimilarityTask;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.tensor.Torch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every layout of a model's weights against Transformers. With -Dcheckpoints=FOLDER, those of real models. */
class LayoutParityTest {
    private static final Path ROOT = Folders.COMPARED.resolve("layouts");
    private static final List<Row> ROWS = Fixtures.rows("train");
    /** An L2 penalty makes the whole word table one weight, as it is in Transformers. No step is taken. */
    private static final Settings SETTINGS = Fixtures.settings(
            "{'precision': 'fp32', 'max_length': 24, 'dropout': 0, 'weight_decay_mode': 'l2', 'weight_decay': 0.1}");

    private final Models models = new Models(HubSettings.from(System.getenv()));

    @TempDir
    Path folder;

    static Stream<Path> layouts() {
        return Folders.list(ROOT, Files::isDirectory).stream()
                .flatMap(model -> Folders.list(model, Files::isDirectory).stream())
                .map(ROOT::relativize);
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void outputsAndGradientsMatch(Path name) throws IOException {
        Path layout = ROOT.resolve(name);
        Path onHub = layout.resolve("hub-name.txt");
        ModelFiles model = fetch(
                Files.exists(onHub)
                        ? Files.readString(onHub)
                        : Folders.join(folder, layout.getParent(), layout).toString());
        // A pretrained model has no classifier, so it is given the one that Transformers drew.
        List<Path> head = Folders.list(layout.getParent(), file -> file.endsWith("head.safetensors"));
        Safetensors expected = new Safetensors(layout.resolveSibling("expected.safetensors"));
        Scope.run(() -> {
            Map<String, Tensor> actual = onePass(model, head);
            assertThat(actual.keySet()).containsAll(expected.names());
            expected.names().stream()
                    .filter(tensor -> !tensor.matches(".*(key|k_lin)\\.bias")) // only rounding noise
                    .forEach(tensor ->
                            Parity.assertClose(tensor, actual.get(tensor), expected.map(tensor), Parity.TOLERANCE));
        });
    }

    @Test
    void missingEncoderTensorIsAnError() throws IOException {
        Path shards = Folders.layout("zip-shards");
        Path index = Folders.join(folder, shards.getParent(), shards).resolve("pytorch_model.bin.index.json");
        Files.writeString(index, Files.readString(index).replace("00002-of", "00001-of"));
        ModelFiles model = fetch(folder.toString());
        assertThatThrownBy(() -> Scope.run(() -> onePass(model, List.of())))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("have no tensor embeddings.");
    }

    private ModelFiles fetch(String name) throws IOException {
        return models.fetch(models.pin(name, folder, Optional.of(folder)), DownloadListener.NONE);
    }

    private Map<String, Tensor> onePass(ModelFiles files, List<Path> stages) {
        RunInputs run = Fixtures.run(files, SETTINGS, ROWS, ROWS);
        Task task = new SimilarityTask(run);
        TaskModel model = TaskModel.load(new StageInputs(run, run.settings(), 0, stages, folder, new Curve()), task);
        return Torch.recordingGradients(() -> {
            Tensor outputs = model.forward(task.encode(ROWS), Pass.PREDICTION).whole(Pass.PREDICTION);
            Tensor loss = task.loss(run.settings()).of(outputs, task.trainingExamples());
            Map<String, Tensor> results = new HashMap<>(Map.of("outputs", outputs.detach()));
            Parity.gradients(loss, model.weights()).forEach((name, value) -> results.put("gradient/" + name, value));
            return results;
        });
    }
}
