package dev.sweepyard.pretraining;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sweepyard.Curve;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Parity;
import dev.sweepyard.data.Row;
import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.model.Pass;
import dev.sweepyard.model.Tokenizer;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.recipe.Precision;
import dev.sweepyard.tensor.Safetensors;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.tensor.Tensor;
import dev.sweepyard.tensor.Torch;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.StageInputs;
import dev.sweepyard.train.StageResult;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaptTest {
    private static final List<Row> TRAIN = Fixtures.learnableRows(300, 1);
    private static final List<Row> VALIDATION = Fixtures.rows("unseen");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bert",
                "roberta",
                "xlm-roberta",
                "electra-generator",
                "distilbert",
                "gpt2",
                "luke",
                "mluke",
                "funnel",
                "funnel-max"
            })
    void lossAndGradientsMatchTransformers(String name) {
        RunInputs run = Fixtures.run(Fixtures.model(name), Fixtures.settings("{}"), TRAIN, VALIDATION);
        Tokenizer tokenizer =
                run.tokenizers().apply(Fixtures.TRAINING.get("max_length").asInt());
        List<Tokens> text = tokenizer.encode(Fixtures.rows("train").stream()
                .map(row -> row.input("sentence1"))
                .toList());
        List<Cloze> masked = name.equals("gpt2")
                ? new NextToken().apply(text, new SplittableRandom(0))
                : text.stream()
                        // Transformers fails on a shorter input to a Funnel.
                        .filter(input -> input.length() >= 5 || !name.startsWith("funnel"))
                        .map(input -> hideEveryThird(input, tokenizer.maskId()))
                        .toList();
        Safetensors expected = Fixtures.expected(name + "-mlm");
        Scope.run(() -> {
            WeightSet weights = new WeightSet(new Checkpoint(run.model(), List.of()), Precision.FP32);
            LanguageModel model = new LanguageModel(weights, run.model().config(), text, 0);
            Tensor loss = Torch.recordingGradients(
                    () -> model.losses(masked).whole(Pass.training(0)).mean());

            Parity.assertClose("loss", loss, expected.map("loss"), Parity.TOLERANCE);
            Map<String, Tensor> gradients = Parity.gradients(loss, weights);
            assertThat(gradients.keySet()).containsExactlyInAnyOrderElementsOf(Parity.names(expected, "gradient/"));
            gradients.forEach((tensor, gradient) ->
                    Parity.assertClose(tensor, gradient, expected.map("gradient/" + tensor), Parity.TOLERANCE));
        });
    }

    @ParameterizedTest
    @CsvSource({"bert, fp32", "bert, bf16", "distilbert, bf16", "funnel, bf16"})
    void lowersHeldOutPerplexity(String model, String precision) {
        StageResult result =
                Tapt.run(stage(model, "{'tapt_epochs':8,'tapt_learning_rate':0.01,'precision':'" + precision + "'}"));
        assertThat(result.metrics().get("tapt_perplexity_before")).isGreaterThan(50);
        // Six equally likely words: nothing honest gets far below six.
        assertThat(result.metrics().get("tapt_perplexity")).isBetween(4.0, 15.0);
    }

    @Test
    void gpt2LearnsTheNextTokenWithoutSeeingIt() {
        StageResult result = Tapt.run(stage("gpt2", "{'tapt_epochs':12,'tapt_learning_rate':0.01,'precision':'bf16'}"));
        assertThat(result.metrics().get("tapt_perplexity_before")).isGreaterThan(50);
        // Each word is one of six, though the rest of its tokens follow from its first. A model that peeked would reach
        // 1.
        assertThat(result.metrics().get("tapt_perplexity")).isBetween(1.5, 10.0);
    }

    @Test
    void warmsANewHeadUpWithoutTouchingTheEncoder() {
        // The one step of TAPT itself has a rate of zero, so whatever changed, the warm-up changed.
        String settings = "{'tapt_epochs':1,'tapt_max_steps':1,'tapt_warmup_ratio':1,'tapt_head_warmup_steps':%d}";
        double cold =
                Tapt.run(stage("electra", settings.formatted(0))).metrics().get("tapt_perplexity_before");
        StageInputs stage = stage("electra", settings.formatted(200));
        assertThat(Tapt.run(stage).metrics().get("tapt_perplexity_before")).isLessThan(cold);
        Scope.run(() -> {
            Checkpoint original = new Checkpoint(stage.run().model(), List.of());
            Safetensors saved = new Safetensors(stage.checkpoint());
            assertThat(saved.names().stream().filter(original::has))
                    .hasSizeGreaterThan(30)
                    .allSatisfy(name -> assertThat(saved.map(name).toFloats())
                            .isEqualTo(
                                    original.get(name, saved.map(name).shape()).toFloats()));
        });
    }

    @Test
    void validationTextStaysOutUnlessAskedFor() {
        String sentence = VALIDATION.get(0).input("sentence1");
        assertThat(Corpus.of(stage("bert", "{'tapt_epochs':1}").run()))
                .doesNotContain(sentence)
                .doesNotHaveDuplicates();
        assertThat(Corpus.of(
                        stage("bert", "{'tapt_epochs':1,'tapt_text':'all'}").run()))
                .contains(sentence);
    }

    @Test
    void masksTheStatedSharesAndNeverASpecialToken() {
        int[] ids = IntStream.range(0, 100_000).map(i -> i % 10 == 0 ? 2 : 7).toArray();
        Cloze masked = new Masking(0.15, 4, 1000, Set.of(2, 4))
                .apply(List.of(new Tokens(ids, new int[ids.length])), new SplittableRandom(1))
                .get(0);
        int chosen = masked.positions().length;
        List<Integer> shown = Arrays.stream(masked.positions())
                .mapToObj(position -> masked.tokens().ids()[position])
                .toList();

        assertThat(masked.answers()).containsOnly(7);
        assertThat(chosen / 90_000.0).isCloseTo(0.15, within(0.005));
        assertThat((double) Collections.frequency(shown, 4) / chosen).isCloseTo(0.8, within(0.015));
        assertThat((double) Collections.frequency(shown, 7) / chosen).isCloseTo(0.1, within(0.015));
    }

    private StageInputs stage(String model, String settings) {
        RunInputs run = Fixtures.run(Fixtures.model(model), Fixtures.settings(settings), TRAIN, VALIDATION);
        return new StageInputs(run, run.settings(), 0, List.of(), folder.resolve("tapt"), new Curve());
    }

    private static Cloze hideEveryThird(Tokens input, int maskId) {
        int[] positions = IntStream.range(0, input.length())
                .filter(position -> position % 3 == 1)
                .toArray();
        int[] ids = IntStream.range(0, input.length())
                .map(position -> position % 3 == 1 ? maskId : input.ids()[position])
                .toArray();
        return new Cloze(
                new Tokens(ids, input.segments()),
                positions,
                Arrays.stream(positions).map(position -> input.ids()[position]).toArray());
    }
}
