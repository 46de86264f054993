package dev.sweepyard.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Curve;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.pretraining.Tapt;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.Predictor;
import dev.sweepyard.recipe.RunReference;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.Submission;
import dev.sweepyard.train.Decoding;
import dev.sweepyard.train.FineTuning;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.StageInputs;
import dev.sweepyard.train.StageResult;
import dev.sweepyard.train.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Trains tiny runs, exports them and predicts with the folders. What Transformers made of the same folders is in
 * fixtures/exports.json; -Dexports.python=PYTHON asks it again, and rewrites that file.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExportTest {
    private static final Path ANSWERS = Fixtures.ROOT.resolve("exports.json");
    // SGD, as Adam would turn the rounding of another processor into other weights. The decay shrinks unseen words'
    // rows.
    private static final String COMMON =
            "'precision':'fp32','optimizer':'sgd','learning_rate':0.05,'weight_decay':0.5,'epochs':1,'batch_size':8,'dropout':0";
    private static final String PLCC = "'stages':[{'loss':'huber'},{'loss':'plcc','learning_rate':0.001}]";

    private record Case(String model, String kind, String settings, boolean forTransformers) {
        @Override
        public String toString() {
            return model + " " + kind + " " + settings;
        }
    }

    private record Exported(Path folder, RunInputs run, double[][] trained) {}

    private record Question(String folder, String kind, Settings settings, List<Map<String, String>> rows) {}

    private record Answer(boolean loads, List<String> unmatched, double[][] outputs) {}

    private final Map<Case, Exported> exports = new HashMap<>();
    private JsonNode answers;

    static Stream<Case> cases() {
        String typed = "'entity_marker':'typed_entity_marker','entity_prefix':";
        return Stream.concat(
                Stream.of("bert", "roberta", "xlm-roberta", "electra", "distilbert", "gpt2", "luke", "funnel")
                        .map(model -> new Case(model, "similarity", PLCC, true)),
                Stream.of(
                        new Case("bert", "similarity", "'clean_text':true,'max_length':12", true),
                        new Case(
                                "roberta",
                                "similarity",
                                "'tapt_epochs':1,'freeze_embeddings':true,'freeze_layers':1",
                                true),
                        new Case("bert", "similarity", "'decay_mode':'l2'", true),
                        new Case("bert", "similarity", "'head':'mlp','head_batch_norm':true", false),
                        new Case("bert", "relation", typed + true, true),
                        new Case("xlm-roberta", "relation", typed + false, true),
                        new Case("electra", "relation", "'entity_marker':'method1','entity_prefix':true", true),
                        new Case("bert", "relation", typed + "true,'entity_embedding':true", false),
                        new Case("bert", "relation", typed + "true,'head':'bilstm'", false),
                        new Case("bert", "relation", typed + "true,'core':true,'label_constraint':true", false),
                        new Case("luke", "relation", "'seed':1", false)));
    }

    static Stream<Case> taptCases() {
        return Stream.of("bert", "roberta", "electra", "distilbert", "gpt2", "luke", "funnel")
                .map(model -> new Case(model, "tapt", "'tapt_epochs':1,'tapt_learning_rate':0.01,'head':'lstm'", true));
    }

    @BeforeAll
    void exportAll(@TempDir Path root) throws IOException {
        for (Case each : Stream.concat(cases(), taptCases()).toList()) {
            exports.put(each, export(each, Files.createTempDirectory(root, "case")));
        }
        String python = System.getProperty("exports.python");
        if (python != null) {
            Map<String, Question> questions = new TreeMap<>();
            exports.forEach((each, exported) -> questions.put(each.toString(), question(each, exported)));
            Path file = Files.writeString(root.resolve("questions.json"), Json.write(questions));
            Process transformers = new ProcessBuilder(
                            python, "src/test/python/predict_with_transformers.py", file.toString(), ANSWERS.toString())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(transformers.getInputStream().readAllBytes(), UTF_8);
            assertThat(transformers.onExit().join().exitValue()).as(output).isZero();
        }
        answers = Json.MAPPER.readTree(ANSWERS.toFile());
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theFolderPredictsWhatTheRunDidAndTransformersAgreesOrRefusesIt(Case each) throws IOException {
        Exported exported = exports.get(each);
        Answer theirs = Json.MAPPER.treeToValue(answers.get(each.toString()), Answer.class);
        double[][] ours;
        try (Predictor folder = new FolderLoader().open(exported.folder())) {
            ours = folder.predict(exported.run().splits().test());
        }
        assertClose(ours, exported.trained(), 1e-5);
        assertThat(theirs.loads()).isEqualTo(each.forTransformers());
        assertThat(Files.exists(exported.folder().resolve("model.safetensors"))).isEqualTo(each.forTransformers());
        if (each.forTransformers()) {
            assertThat(theirs.unmatched()).isEmpty();
            assertClose(ours, theirs.outputs(), 1e-4);
        }
        assertThat(Files.readString(exported.folder().resolve("README.md")))
                .contains("train.csv, 32 rows", "val_loss", "learning_rate")
                .contains(
                        each.forTransformers() ? "AutoModelForSequenceClassification" : "Transformers cannot compute");
    }

    @ParameterizedTest
    @MethodSource("taptCases")
    void aTaptStageLoadsAsALanguageModelAndTrainsOnAsItsRunDid(Case each, @TempDir Path folder) throws IOException {
        Exported exported = exports.get(each);
        Answer theirs = Json.MAPPER.treeToValue(answers.get(each.toString()), Answer.class);
        assertThat(theirs.loads()).isTrue();
        // The pooler is kept for classifiers. LUKE's class also has a head for entities, which TAPT does not use.
        assertThat(theirs.unmatched()).allMatch(name -> name.matches("\\w+\\.pooler.*|entity_predictions.*"));
        RunInputs again = Fixtures.run(
                Fixtures.SIMILARITY,
                new ModelFiles("tapt", exported.folder()),
                Fixtures.settings("{" + COMMON + ",'head':'lstm'}"),
                exported.run().splits());
        assertClose(train(again, folder, new ArrayList<>()).test(), exported.trained(), 1e-5);
    }

    @Test
    void anEnsembleIsTheWeightedMeanOfItsRunsAlsoWhenNoneFitsInMemory(@TempDir Path folder) throws IOException {
        List<Exported> runs = cases().limit(2).map(exports::get).toList();
        Function<Exported, TrainedRun> reread = run -> new TrainedRun(
                new ModelFiles("member", run.folder()),
                List.of(),
                Manifest.read(run.folder()).members().get(0).run());
        double[][] mean = IntStream.range(0, runs.get(0).trained().length)
                .mapToObj(row -> new double[] {
                    0.25 * runs.get(0).trained()[row][0] + 0.75 * runs.get(1).trained()[row][0]
                })
                .toArray(double[][]::new);
        try (Scorer scorer = new Scorer(0)) {
            List<Scorer.Member> members = List.of(
                    new Scorer.Member("a", 0.25, () -> reread.apply(runs.get(0))),
                    new Scorer.Member("b", 0.75, () -> reread.apply(runs.get(1))));
            for (int call = 0; call < 2; call++) {
                assertClose(scorer.predict(members, runs.get(0).run().splits().test(), () -> {}), mean, 1e-5);
            }
        }
        Files.writeString(folder.resolve(ModelFiles.MANIFEST), "{\"format\": 2}");
        assertThatThrownBy(() -> new FolderLoader().open(folder)).hasMessageContaining("has the format '2'");
    }

    private static Exported export(Case each, Path folder) throws IOException {
        RunInputs run = inputs(each);
        List<Path> checkpoints = new ArrayList<>();
        StageResult result = train(run, folder, checkpoints);
        boolean tapt = each.kind().equals("tapt");
        Splits splits = run.splits();
        TrainedRun trained = new TrainedRun(
                run.model(),
                tapt ? checkpoints.subList(0, 1) : checkpoints,
                new TrainedRun.Description(
                        run.definition().name(),
                        run.settings(),
                        splits.labels(),
                        TaskKind.of(run.definition())
                                .facts()
                                .of(run.settings(), run.model().config(), splits.train()),
                        Decoding.fittedAmong(result.metrics()),
                        each.model()));
        ModelCard.Origin origin = new ModelCard.Origin(
                new RunReference(1, tapt),
                "a sweep",
                Fixtures.pinned(run.model()),
                Map.of("train", "train.csv, 32 rows"),
                result.metrics());
        Path out = Files.createDirectory(folder.resolve("export"));
        new Export(
                        "run:1",
                        Submission.of(run.definition().name(), splits.train(), splits.labels(), null),
                        Map.of(),
                        List.of(new Export.Member(1, origin, () -> trained)))
                .write(out, () -> {});
        return new Exported(out, run, result.test());
    }

    /** The test rows have words that training never sees. */
    private static RunInputs inputs(Case each) {
        String settings = "{" + COMMON + "," + each.settings() + "}";
        if (each.kind().equals("relation")) {
            List<Row> unseen = List.of(
                    Relations.row("오늘 <바다:PER> 날씨가 {친구:POH} 좋다", "per:likes"),
                    Relations.row("{학교:POH} 에서 <하늘:ORG> 책을 읽었다", "org:sells"));
            return Relations.run(
                    Fixtures.model(each.model()),
                    settings,
                    Relations.learnable(32, 1),
                    Stream.concat(Relations.learnable(6, 2).stream(), unseen.stream())
                            .toList());
        }
        return Fixtures.run(
                Fixtures.model(each.model()),
                Fixtures.settings(settings),
                Fixtures.learnableRows(32, 1),
                Fixtures.rows("train").subList(0, 6));
    }

    /** Returns the last stage's result, and adds each stage's checkpoint. */
    private static StageResult train(RunInputs run, Path folder, List<Path> checkpoints) {
        Task task = Fixtures.task(run);
        DataPlan data = new DataPlan("train", "validation", 0, 0, null, null, null, 0, 0, false, null);
        StageResult result = null;
        int ordinal = 0;
        for (RunSpec.Stage stage :
                new RunSpec(run.definition().name(), run.settings(), Fixtures.pinned(run.model()), data, "").stages()) {
            Path file = folder.resolve("stage" + checkpoints.size());
            StageInputs given =
                    new StageInputs(run, stage.settings(), ordinal, List.copyOf(checkpoints), file, new Curve());
            if (stage.kind() == RunSpec.Kind.DECODING) {
                return Decoding.run(given, task, result.validation(), result.test());
            }
            result = stage.kind() == RunSpec.Kind.TAPT ? Tapt.run(given) : FineTuning.run(given, task);
            ordinal += stage.kind() == RunSpec.Kind.TAPT ? 0 : 1;
            checkpoints.add(file);
        }
        return result;
    }

    private static Question question(Case each, Exported exported) {
        Settings settings = exported.run().settings();
        return new Question(
                exported.folder().toString(),
                each.kind(),
                settings,
                each.kind().equals("tapt")
                        ? List.of()
                        : exported.run().splits().test().stream()
                                .map(Row::inputs)
                                .toList());
    }

    private static void assertClose(double[][] actual, double[][] expected, double tolerance) {
        assertThat(actual.length).isPositive().isEqualTo(expected.length);
        for (int row = 0; row < actual.length; row++) {
            assertThat(actual[row]).as("row " + row).containsExactly(expected[row], within(tolerance));
        }
    }
}
