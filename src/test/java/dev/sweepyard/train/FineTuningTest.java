package dev.sweepyard.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sweepyard.Curve;
import dev.sweepyard.Fixtures;
import dev.sweepyard.data.Row;
import dev.sweepyard.metric.RegressionMetrics;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.similarity.SimilarityTask;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.tensor.Scope;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FineTuningTest {
    private static final List<Row> TRAIN = Fixtures.learnableRows(161, 1);
    private static final List<Row> VALIDATION = Fixtures.learnableRows(60, 2);
    private static final String BASE = "'learning_rate':0.01,'precision':'fp32'";

    @TempDir
    Path folder;

    private Curve curve = new Curve();

    @Test
    void handsOnTheBestEvaluationAndStopsWhenPatienceRunsOut() {
        StageResult result =
                train("{'learning_rate':0.03,'scheduler':'constant','epochs':50,'eval_steps':4,'patience':3}", "a");
        TreeMap<Integer, Double> scores = curve.of("val_pearson");
        assertThat(result.metrics().get("val_pearson"))
                .isEqualTo(Collections.max(scores.values()))
                .isEqualTo(scores.get(result.step()));
        assertThat(scores.lastKey()).isEqualTo(result.step() + 3 * 4);
        // The test rows are the validation rows, predicted after the best weights were put back.
        assertThat(result.test()).isDeepEqualTo(result.validation());
    }

    @Test
    void seedFixesTheResultDespiteDropout() {
        String settings = "{'dropout':0.1,'epochs':1,'seed':%d," + BASE + "}";
        double[][] first = train(settings.formatted(1), "a").validation();
        assertThat(train(settings.formatted(1), "b").validation()).isDeepEqualTo(first);
        assertThat(train(settings.formatted(2), "c").validation()[0]).isNotEqualTo(first[0]);
    }

    @Test
    void plccIsCalibratedToTheLabelsAndTheNextStageStartsThere() {
        StageResult plcc = train("{'loss':'plcc','epochs':6," + BASE + "}", "plcc");
        assertThat(plcc.metrics().get("val_pearson")).isGreaterThan(0.9);
        assertThat(plcc.metrics().get("val_loss")).isLessThan(0.25);

        StageResult next = train("{'learning_rate':1e-12,'max_steps':1,'precision':'fp32'}", "next", "plcc");
        assertThat(RegressionMetrics.onlyOutput(next.validation()))
                .containsExactly(RegressionMetrics.onlyOutput(plcc.validation()), within(1e-4));
    }

    @Test
    void squaredPlccFromAnInvertedModelEndsTheRightWayRound() {
        List<Row> inverted = TRAIN.stream()
                .map(row -> new Row(row.id(), row.inputs(), 5 - row.gold(), null))
                .toList();
        StageResult wrongWay = train(inverted, "{'epochs':14,'eval_steps':1000," + BASE + "}", "inverted");
        assertThat(wrongWay.metrics().get("val_pearson")).isLessThan(-0.8);

        StageResult result = train("{'loss':'plcc_squared','epochs':2,'learning_rate':0.001}", "squared", "inverted");
        assertThat(result.metrics().get("val_pearson")).isGreaterThan(0.8);
        assertThat(result.metrics().get("test_loss")).isLessThan(0.5);
    }

    @Test
    void batchNormSurvivesALastBatchOfOneRow() {
        StageResult result = train(
                "{'head':'mlp','head_widths':[8],'head_batch_norm':true,'head_init':'xavier','epochs':6," + BASE + "}",
                "a");
        assertThat(result.metrics().get("val_pearson")).isGreaterThan(0.8);
    }

    @Test
    void countsExamplesFromTheFourthStep() {
        assertThat(train("{'max_steps':7," + BASE + "}", "a").throughput().examples())
                .isEqualTo(4 * 16);
    }

    @Test
    void divergenceEndsTheStage() {
        assertThatThrownBy(() -> train("{'learning_rate':1e30,'optimizer':'sgd','max_grad_norm':0}", "a"))
                .isInstanceOf(DivergedException.class);
    }

    @Test
    void predictionDoesNotDependOnTheOtherRowsOfTheBatch() {
        RunInputs run = Fixtures.run(Fixtures.model("roberta"), Fixtures.settings("{" + BASE + "}"), TRAIN, VALIDATION);
        Task task = new SimilarityTask(run);
        List<Tokens> inputs = task.encode(Stream.concat(Fixtures.rows("train").stream(), VALIDATION.stream())
                .toList());
        Scope.run(() -> {
            TaskModel model = TaskModel.load(new StageInputs(run, run.settings(), 0, List.of(), folder, curve), task);
            double[] alone = inputs.stream()
                    .mapToDouble(input -> model.predict(List.of(input), (batch, batches) -> {})[0][0])
                    .toArray();
            assertThat(RegressionMetrics.onlyOutput(model.predict(inputs, (batch, batches) -> {})))
                    .containsExactly(alone, within(1e-5));
        });
    }

    @Test
    void predictionCountsEveryBatchAndThenItsEnd() {
        RunInputs run = Fixtures.run(Fixtures.model("roberta"), Fixtures.settings("{" + BASE + "}"), TRAIN, VALIDATION);
        Task task = new SimilarityTask(run);
        // 1,024 tokens make a batch on a CPU, and eight times as many on a GPU.
        int rows = 3 * (Device.current().isGpu() ? 512 : 64);
        List<Tokens> inputs = Collections.nCopies(rows, new Tokens(new int[16], new int[16]));
        List<String> heard = new ArrayList<>();
        Scope.run(() -> TaskModel.load(new StageInputs(run, run.settings(), 0, List.of(), folder, curve), task)
                .predict(inputs, (batch, batches) -> heard.add(batch + "/" + batches)));
        assertThat(heard).containsExactly("0/3", "1/3", "2/3", "3/3");
    }

    private StageResult train(String settings, String name, String... parents) {
        return train(TRAIN, settings, name, parents);
    }

    private StageResult train(List<Row> rows, String settings, String name, String... parents) {
        curve = new Curve();
        RunInputs run = Fixtures.run(Fixtures.model("bert"), Fixtures.settings(settings), rows, VALIDATION);
        List<Path> earlier = Arrays.stream(parents).map(folder::resolve).toList();
        return FineTuning.run(
                new StageInputs(run, run.settings(), parents.length, earlier, folder.resolve(name), curve),
                new SimilarityTask(run));
    }
}
