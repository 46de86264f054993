package dev.sweepyard.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Cells;
import dev.sweepyard.data.Column;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.metric.Metric;
import dev.sweepyard.metric.RegressionMetrics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sentence similarity: two sentences in, one number out. */
public final class SimilarityDefinition implements TaskDefinition {
    public static final String NAME = "similarity";
    public static final String FIRST = "sentence1";
    public static final String SECOND = "sentence2";

    /** The four operations of Easy Data Augmentation. */
    public enum EdaOperation {
        SYNONYM,
        INSERT,
        SWAP,
        DELETE
    }

    public static final StageParameters STAGES = StageParameters.of(
            ValueType.oneOf(List.of("mse", "l1", "huber", "plcc", "plcc_squared"))
                    .alsoSpelt(Map.of(
                            "mseloss",
                            "mse",
                            "l2",
                            "mse",
                            "l1loss",
                            "l1",
                            "mae",
                            "l1",
                            "huberloss",
                            "huber",
                            "smoothl1",
                            "huber",
                            "smoothl1loss",
                            "huber")),
            "mse",
            "`plcc` is 1 − r and `plcc_squared` 1 − r², with r the Pearson correlation within a batch.");
    public static final Parameter<Double> HUBER_DELTA = Parameter.of(
                    "huber_delta",
                    ValueType.POSITIVE,
                    1.0,
                    "The error at which Huber's loss turns from quadratic to linear.")
            .when(STAGES.loss(), "huber"::equals, "huber");

    public static final Parameter<Boolean> CLEAN_TEXT = Parameter.of(
            "clean_text",
            ValueType.FLAG,
            false,
            "In every split, turns all but letters, digits and `_` into spaces, and lowercases.");
    public static final Parameter<Boolean> SWITCH =
            Parameter.of("switch_sentences", ValueType.FLAG, false, "Adds each training pair reversed.");
    public static final Parameter<Double> UNDERSAMPLE =
            Parameter.of("undersample_zero", ValueType.SHARE, 0.0, "The share of training rows with label 0 to drop.");
    public static final Parameter<Double> COPIED_PAIRS = Parameter.of(
                    "copied_pairs",
                    ValueType.SHARE,
                    0.0,
                    "The share of the dropped rows that return as their first sentence twice, with the top label.")
            .when(UNDERSAMPLE, share -> share > 0, "above 0");
    public static final Parameter<Integer> EDA_COPIES = Parameter.of(
            "eda_copies", ValueType.whole(0, 32), 0, "Easy Data Augmentation variants to add for each training pair.");
    public static final Parameter<Double> EDA_ALPHA = Parameter.of(
                    "eda_alpha", ValueType.FRACTION, 0.1, "The share of a sentence's words that an operation changes.")
            .when(EDA_COPIES, copies -> copies > 0, "above 0");
    public static final Parameter<List<EdaOperation>> EDA_OPERATIONS = Parameter.of(
                    "eda_operations",
                    ValueType.listOf(ValueType.oneOf(EdaOperation.class), 1, 4),
                    List.of(EdaOperation.values()),
                    "The operations to draw from.")
            .when(EDA_COPIES, copies -> copies > 0, "above 0");
    public static final Parameter<Double> BACK_TRANSLATION = Parameter.of(
            "back_translation",
            ValueType.SHARE,
            0.0,
            "The share of training pairs that are added again after translation there and back.");
    public static final Parameter<String> SOURCE_LANGUAGE =
            language("back_translation_source", "ko", "The language of the data.");
    public static final Parameter<String> PIVOT_LANGUAGE =
            language("back_translation_pivot", "en", "The language to go through.");

    private static final List<Column> COLUMNS = List.of(
            Column.required(FIRST, "text1", "sent1", "sentence_a", "text_a"),
            Column.required(SECOND, "text2", "sent2", "sentence_b", "text_b"),
            Column.optional(LABEL, "score", "similarity", "target", "labels.real-label", "labels.label"),
            Column.optional(ID, "guid"));

    private static Parameter<String> language(String name, String fallback, String help) {
        // YAML reads Norwegian's bare code as false.
        return Parameter.of(
                        name,
                        ValueType.checked(
                                "a language code, in quotes if it is 'no'",
                                ValueType.schemaOf("string"),
                                value -> value.isTextual() && value.asText().matches("[A-Za-z-]{2,12}"),
                                JsonNode::asText),
                        fallback,
                        help)
                .when(BACK_TRANSLATION, share -> share > 0, "above 0");
    }

    public static Row pair(String id, String first, String second, @Nullable Double label) {
        return new Row(id, Map.of(FIRST, first, SECOND, second), label, null);
    }

    public static boolean isCorrelationLoss(String loss) {
        return loss.startsWith("plcc");
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Column> columns() {
        return COLUMNS;
    }

    @Override
    public Row row(Cells cells, String id, boolean labelled) {
        return pair(id, cells.text(FIRST), cells.text(SECOND), labelled ? cells.number(LABEL) : null);
    }

    @Override
    public List<Metric> metrics(Labels labels) {
        return List.of(
                RegressionMetrics.PEARSON,
                RegressionMetrics.SPEARMAN,
                RegressionMetrics.F1,
                RegressionMetrics.SQUARED_ERROR);
    }

    @Override
    public StageParameters stageParameters() {
        return STAGES;
    }

    @Override
    public List<Parameter<?>> ownParameters() {
        return List.of(
                HUBER_DELTA,
                CLEAN_TEXT,
                SWITCH,
                UNDERSAMPLE,
                COPIED_PAIRS,
                EDA_COPIES,
                EDA_ALPHA,
                EDA_OPERATIONS,
                BACK_TRANSLATION,
                SOURCE_LANGUAGE,
                PIVOT_LANGUAGE);
    }

    @Override
    public List<Parameter<?>> encodingParameters() {
        return List.of(CLEAN_TEXT);
    }

    @Override
    public String worthSearching() {
        return """
                loss: {values: [mse, l1, huber]}
                switch_sentences: {values: [false, true]}
                """;
    }

    @Override
    public boolean needsTranslator(Settings trial) {
        return trial.get(BACK_TRANSLATION) > 0;
    }

    @Override
    public Optional<Parameter<?>> synonymSwitch() {
        return Optional.of(EDA_COPIES);
    }

    @Override
    public void check(Settings stage) {
        if (stage.get(TrainingParameters.HEAD) == TrainingParameters.HeadKind.ENTITY_START) {
            throw new BadInputException("The head entity_start needs entities, which only the task 'relation' has.");
        }
        // Two points always correlate perfectly, so they give no gradient.
        if (isCorrelationLoss(stage.get(STAGES.loss())) && stage.get(TrainingParameters.BATCH_SIZE) < 3) {
            throw new BadInputException("PLCC is a correlation within a batch, so it needs a batch_size of 3 or more.");
        }
    }

    @Override
    public List<String> sentences(Row row) {
        return List.of(row.input(FIRST), row.input(SECOND));
    }

    @Override
    public String splitKey(Row row) {
        return sentences(row).stream().sorted().collect(Collectors.joining("\0"));
    }
}
