package dev.sweepyard.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sweepyard.Fixtures;
import dev.sweepyard.store.Boards.Entry;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BoardTest {
    private final Random random = new Random(1);

    /** A uniform term of width w has the variance w² / 12, and a coin that adds h has h² / 4. */
    @Test
    void importanceIsEachParametersShareOfTheVariance() {
        Board board = board(
                true,
                Stream.generate(() -> {
                            double strong = random.nextDouble();
                            boolean mlp = random.nextBoolean();
                            return trial(
                                    "{'learning_rate': %s, 'head': '%s', 'dropout': %s, 'seed': 42}"
                                            .formatted(
                                                    Math.pow(10, -6 * strong),
                                                    mlp ? "mlp" : "lstm",
                                                    random.nextDouble()),
                                    3 * strong + (mlp ? 1 : 0));
                        })
                        .limit(400));
        assertThat(board.influences())
                .extracting(Influence::parameter)
                .containsExactly("learning_rate", "head", "dropout");
        assertThat(board.influences().get(0).importance()).isCloseTo(0.75, within(0.07));
        assertThat(board.influences().get(1).importance()).isCloseTo(0.25, within(0.07));
        assertThat(board.influences().get(1).bestValue().asText()).isEqualTo("mlp");
        assertThat(board.influences().get(2).importance()).isLessThan(0.03);
    }

    @Test
    void anOptimumInTheMiddleIsImportantThoughItDoesNotCorrelate() {
        Influence first = board(
                        true,
                        random.doubles(200)
                                .mapToObj(x -> trial(
                                        "{'warmup_ratio': %s, 'dropout': %s}".formatted(x, random.nextDouble()),
                                        -Math.abs(x - 0.5))))
                .influences()
                .get(0);
        assertThat(first.parameter()).isEqualTo("warmup_ratio");
        assertThat(first.importance()).isGreaterThan(0.9);
        assertThat(first.correlation()).isCloseTo(0, within(0.2));
    }

    /** Of five ranks, two neighbours have changed places: 1 - 6 * 2 / (5 * 24). */
    @Test
    void correlationIsSpearmansOverTheTrialsThatHaveTheParameter() {
        Board board = board(
                false,
                Stream.of(
                        trial("{'patience': 1, 'head': 'mlp'}", 0.1),
                        trial("{'patience': 2, 'head': 'mlp'}", 0.3),
                        trial("{'patience': 30, 'head': 'lstm'}", 0.2),
                        trial("{'patience': 400, 'head': 'lstm'}", 0.4),
                        trial("{'patience': 5000, 'head': 'lstm'}", 900),
                        trial("{'head': 'lstm'}", 0.35)));
        assertThat(board.influences())
                .anySatisfy(influence -> assertThat(influence.correlation()).isCloseTo(0.9, within(1e-12)))
                .as("where lower is better")
                .anySatisfy(influence ->
                        assertThat(String.valueOf(influence.bestValue())).isEqualTo("\"mlp\""));
    }

    @Test
    void equalScoresExplainNothingAndThreeTrialsAreTooFew() {
        List<Entry> trials = Stream.of(1, 2, 3, 4)
                .map(seed -> trial("{'seed': " + seed + "}", 0.5))
                .toList();
        assertThat(board(true, trials.stream()).influences()).containsExactly(new Influence("seed", 0, null, null));
        assertThat(board(true, trials.stream().limit(3)).influences()).isEmpty();
    }

    @Test
    void neitherStagesNorDependentParametersVaryOfThemselves() {
        String staged =
                "{'learning_rate': %s, 'stages': [{'loss': 'mse', 'learning_rate': %<s}, {'loss': 'plcc', 'learning_rate': %<s}], %s}";
        Board board = board(
                true,
                Stream.of(
                        trial(staged.formatted(0.1, "'optimizer': 'sgd', 'momentum': 0.9"), 1),
                        trial(staged.formatted(0.2, "'optimizer': 'adam'"), 2)));
        assertThat(board.parameters()).containsExactly("learning_rate", "optimizer");
    }

    private static Board board(boolean maximize, Stream<Entry> trials) {
        return Board.of("val_pearson", maximize, trials.toList());
    }

    private static Entry trial(String parameters, double score) {
        return new Entry(
                1,
                null,
                1,
                "finished",
                null,
                score,
                null,
                Map.of(),
                Fixtures.settings(parameters).values(),
                1,
                null,
                null);
    }
}
