package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import dev.sweepyard.Curve;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Parity;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.model.Pass;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.Mention;
import dev.sweepyard.recipe.Precision;
import dev.sweepyard.recipe.RelationDefinition;
import dev.sweepyard.recipe.RelationInput;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.relation.RelationTask;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.tensor.Torch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From text to gradients: markers as new tokens, entity embeddings, each head and each loss, against PyTorch. */
class RelationParityTest {
    @ParameterizedTest
    @CsvSource({
        "bert, FP32, 1e-4",
        "xlm-roberta, FP32, 1e-4",
        "electra, FP32, 1e-4",
        "xlm-roberta, BF16, 0.1",
        "xlm-roberta, SCALED_FP16, 0.02",
        "distilbert, FP32, 1e-4",
        "gpt2, FP32, 1e-4",
        "funnel, FP32, 1e-4",
        "funnel, BF16, 0.1"
    })
    void outputsLossAndGradientsMatch(String name, Precision precision, double tolerance) {
        JsonNode cases = Fixtures.RELATION.get("cases");
        Settings settings = Fixtures.settings(
                        (cases.has(name) ? cases : Fixtures.ARCHITECTURES.get("relation")).get(name))
                .with(TrainingParameters.PRECISION, precision)
                .with(RelationDefinition.MARKER, RelationDefinition.MarkerStyle.ENTITY_MARKER)
                .with(RelationDefinition.ENTITY_EMBEDDING, true);
        compare(name, settings, rows(Fixtures.RELATION.get("rows")), tolerance);
    }

    /** The first has entity-aware attention. The answers are those of LUKE's own tokenizers and pair classifier. */
    @ParameterizedTest
    @CsvSource({"luke, FP32, 1e-4", "mluke, FP32, 1e-4", "luke, BF16, 0.1"})
    void entityPairsMatch(String name, Precision precision, double tolerance) {
        Settings settings = Fixtures.settings("{'entity_marker':'none','entity_prefix':false}")
                .with(TrainingParameters.PRECISION, precision);
        compare(name, settings, rows(Fixtures.ARCHITECTURES.get("pair_rows")), tolerance);
    }

    private static List<Row> rows(JsonNode written) {
        return written.valueStream()
                .map(row -> {
                    IntFunction<Mention> mention = i -> new Mention(
                            row.get(i).get(0).asInt(), row.get(i).get(1).asInt() + 1, "");
                    return new Row(
                            "",
                            new RelationInput(row.get(0).asText(), mention.apply(1), mention.apply(2)).inputs(),
                            null,
                            Relations.LABELS.names().get(row.get(3).asInt()));
                })
                .toList();
    }

    private static void compare(String name, Settings settings, List<Row> rows, double tolerance) {
        boolean exact = settings.get(TrainingParameters.PRECISION) == Precision.FP32;
        RunInputs run = Relations.run(Fixtures.model(name), Json.write(settings), rows, rows);
        Task task = new RelationTask(run, Relations.NO_GROUNDWORK);
        Path file = Fixtures.ROOT.resolve("expected").resolve(name + "-relation.safetensors");
        Safetensors expected = new Safetensors(file);
        List<Tokens> inputs = task.encode(rows);
        Scope.run(() -> {
            TaskModel model =
                    TaskModel.load(new StageInputs(run, run.settings(), 0, List.of(file), file, new Curve()), task);
            // PyTorch saw each row alone, so this also shows that rows do not affect each other.
            double[] logits = Doubles.concat(model.predict(inputs, (batch, batches) -> {}));
            Parity.assertClose(
                    "logits", Tensor.of(Floats.toArray(Doubles.asList(logits))), expected.map("logits"), tolerance);
            Tensor loss = Torch.recordingGradients(() -> task.loss(run.settings())
                    .of(model.forward(inputs, Pass.training(0)).whole(Pass.training(0)), task.trainingExamples()));
            Parity.assertClose("loss", loss, expected.map("loss"), tolerance);
            Map<String, Tensor> gradients = Parity.gradients(loss, model.weights());
            gradients.remove(run.model().config().architecture().wordTable().replace("weight", "used_rows"));
            assertThat(gradients.keySet()).containsExactlyInAnyOrderElementsOf(Parity.names(expected, "gradient/"));
            gradients.forEach((tensor, gradient) -> {
                if (exact || !Parity.isKeyBias(tensor)) {
                    Parity.assertClose(tensor, gradient, expected.map("gradient/" + tensor), tolerance);
                }
            });
        });
    }
}
