package dev.sweepyard.similarity;

import static dev.sweepyard.recipe.SimilarityDefinition.FIRST;
import static dev.sweepyard.recipe.SimilarityDefinition.SECOND;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.Seeds;
import dev.sweepyard.metric.RegressionMetrics;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.train.Example;
import dev.sweepyard.train.LibraryInput;
import dev.sweepyard.train.Loss;
import dev.sweepyard.train.Readout;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Task;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Sentence similarity with a cross-encoder: both sentences in one input, one unbounded output. */
public final class SimilarityTask implements Task {
    private static final int CALIBRATION_ROWS = 512;
    private static final Pattern NOT_A_WORD_CHARACTER = Pattern.compile("[^\\p{L}\\p{N}_]");

    private final RunInputs run;
    private final Supplier<List<Example>> examples = Suppliers.memoize(this::prepareExamples);

    public SimilarityTask(RunInputs run) {
        this.run = run;
    }

    @Override
    public List<Example> trainingExamples() {
        return examples.get();
    }

    @Override
    public List<Tokens> encode(List<Row> rows) {
        UnaryOperator<String> clean =
                run.settings().get(SimilarityDefinition.CLEAN_TEXT) ? SimilarityTask::clean : text -> text;
        return run.tokenizers()
                .apply(run.settings().get(TrainingParameters.MAX_LENGTH))
                .encodePairs(rows, row -> clean.apply(row.input(FIRST)), row -> clean.apply(row.input(SECOND)));
    }

    @Override
    public int outputCount() {
        return 1;
    }

    @Override
    public Loss loss(Settings stage) {
        return RegressionLosses.of(stage);
    }

    /** A correlation loss leaves scale and sign free. They are fitted on training rows, so validation stays unseen. */
    @Override
    public Readout fitReadout(Settings stage, Function<List<Tokens>, double[][]> outputs) {
        if (!SimilarityDefinition.isCorrelationLoss(stage.get(SimilarityDefinition.STAGES.loss()))) {
            return Readout.AS_THEY_ARE;
        }
        List<Example> sample =
                Seeds.shuffled(trainingExamples(), Seeds.random(stage.get(TrainingParameters.SEED), "calibration"))
                        .stream()
                        .limit(CALIBRATION_ROWS)
                        .toList();
        return Calibration.fit(
                RegressionMetrics.onlyOutput(
                        outputs.apply(sample.stream().map(Example::tokens).toList())),
                sample.stream().mapToDouble(Example::label).toArray());
    }

    @Override
    public LibraryInput libraryInput() {
        ObjectNode replace =
                Json.MAPPER.createObjectNode().put("type", "Replace").put("content", " ");
        replace.putObject("pattern").put("Regex", NOT_A_WORD_CHARACTER.pattern());
        return new LibraryInput(
                List.of("first sentence", "second sentence"),
                run.settings().get(SimilarityDefinition.CLEAN_TEXT)
                        ? List.of(replace, Json.MAPPER.createObjectNode().put("type", "Lowercase"))
                        : List.of());
    }

    static String clean(String text) {
        return NOT_A_WORD_CHARACTER.matcher(text).replaceAll(" ").toLowerCase(Locale.ROOT);
    }

    private List<Example> prepareExamples() {
        List<Row> rows = new Augmentation(run.settings(), run.translator(), words -> Synonyms.of(run, words))
                .apply(run.splits().train());
        return Example.of(rows, run.encodeOnce(this, rows), tenths(Row.gold(rows)), run.settings());
    }

    /** A label's frequency is that of its tenth of the label range. */
    static int[] tenths(double[] labels) {
        DoubleSummaryStatistics range = Arrays.stream(labels).summaryStatistics();
        return Arrays.stream(labels)
                .mapToInt(
                        label -> Math.min(9, (int) (10 * (label - range.getMin()) / (range.getMax() - range.getMin()))))
                .toArray();
    }
}
