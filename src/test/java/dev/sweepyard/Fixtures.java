package dev.sweepyard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.recipe.Recipe;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.serving.TaskKind;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Task;
import dev.sweepyard.train.Translator;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The files that the scripts in src/test/python made, and runs over them. */
public final class Fixtures {
    public static final Path ROOT = Path.of("src/test/resources/fixtures").toAbsolutePath();
    public static final JsonNode TRAINING = json("training.json");
    public static final JsonNode MATH = json("math.json");
    public static final JsonNode RELATION = json("relation.json");
    public static final JsonNode ARCHITECTURES = json("architectures.json");
    public static final TaskDefinition SIMILARITY = Tasks.named("similarity");
    public static final Translator NO_TRANSLATOR = (texts, source, target) -> {
        throw new AssertionError("nothing should be translated");
    };

    private static final Map<String, Tokenizer> TOKENIZERS = new ConcurrentHashMap<>();

    private Fixtures() {}

    public static ModelFiles model(String name) {
        return new ModelFiles(name, ROOT.resolve("models").resolve(name));
    }

    public static Safetensors expected(String name) {
        return new Safetensors(ROOT.resolve("expected").resolve(name + ".safetensors"));
    }

    public static List<Row> rows(String section) {
        return TRAINING.get(section)
                .valueStream()
                .map(row -> SimilarityDefinition.pair(
                        "", row.get(0).asText(), row.get(1).asText(), row.get(2).asDouble()))
                .toList();
    }

    /** Pairs that a tiny random model can learn: the label counts two of the words, wherever they stand. */
    public static List<Row> learnableRows(int count, long seed) {
        List<String> words = List.of("커피", "영화", "기차", "버스", "바다", "하늘");
        Random random = new Random(seed);
        return IntStream.range(0, count)
                .mapToObj(index -> {
                    List<String> drawn =
                            random.ints(5, 0, words.size()).mapToObj(words::get).toList();
                    double label = (double)
                            drawn.stream().filter(words.subList(0, 2)::contains).count();
                    return SimilarityDefinition.pair(
                            "row-" + index,
                            String.join(" ", drawn.subList(0, 3)),
                            String.join(" ", drawn.subList(3, 5)),
                            label);
                })
                .toList();
    }

    /** Settings from JSON in which single quotes may stand for double ones. */
    public static Settings settings(Object json) {
        return Json.read(json.toString().replace('\'', '"'), Settings.class);
    }

    public static RunInputs run(ModelFiles model, Settings point, List<Row> train, List<Row> validation) {
        return run(
                SIMILARITY,
                model,
                point,
                new Splits(train, validation, List.of(), validation, List.of(), List.of(), Labels.NONE));
    }

    public static RunInputs run(TaskDefinition task, ModelFiles model, Settings point, Splits splits) {
        Settings settings =
                Recipe.resolve(task, point.with(TrainingParameters.MODEL_NAME, model.name()), pinned(model));
        return new RunInputs(
                task,
                settings,
                splits,
                task.metrics(splits.labels()).get(0),
                model,
                length ->
                        TOKENIZERS.computeIfAbsent(model.folder() + "/" + length, key -> new Tokenizer(model, length)),
                NO_TRANSLATOR);
    }

    public static PinnedModel pinned(ModelFiles model) {
        ModelConfig config = model.config();
        return new PinnedModel(model.name(), "", config.layers(), config.maxLength(), 0, 0);
    }

    public static Task task(RunInputs run) {
        return TaskKind.of(run.definition()).toTrain().apply(run, Relations.NO_GROUNDWORK);
    }

    public static double[] doubles(JsonNode array) {
        return array.valueStream().mapToDouble(JsonNode::asDouble).toArray();
    }

    public static double[][] matrix(JsonNode rows) {
        return rows.valueStream().map(Fixtures::doubles).toArray(double[][]::new);
    }

    public static double[][] column(double... values) {
        return Arrays.stream(values).mapToObj(value -> new double[] {value}).toArray(double[][]::new);
    }

    private static JsonNode json(String name) {
        return Json.read(TextFile.read(ROOT.resolve(name)).text(), JsonNode.class);
    }
}
