package dev.sweepyard.recipe;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.sweepyard.data.Cells;
import dev.sweepyard.data.Column;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.metric.ClassificationMetrics;
import dev.sweepyard.metric.Metric;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Relation extraction: a sentence and two entities in, a distribution over labels out. */
public final class RelationDefinition implements TaskDefinition {
    public static final String NAME = "relation";

    /** How the entities are marked in the sentence. */
    public enum MarkerStyle {
        NONE,
        METHOD1,
        METHOD2,
        ENTITY_MASK,
        ENTITY_MARKER,
        ENTITY_MARKER_PUNCT,
        TYPED_ENTITY_MARKER,
        TYPED_ENTITY_MARKER_PUNCT,
        KLUE
    }

    public static final StageParameters STAGES = StageParameters.of(
            ValueType.oneOf(List.of("cross_entropy", "focal"))
                    .alsoSpelt(Map.of(
                            "ce",
                            "cross_entropy",
                            "crossentropy",
                            "cross_entropy",
                            "crossentropyloss",
                            "cross_entropy",
                            "fl",
                            "focal",
                            "focalloss",
                            "focal")),
            "cross_entropy",
            "`focal` is cross-entropy times (1 − p)^γ, with p the probability of the gold label.");
    public static final Parameter<Double> LABEL_SMOOTHING = Parameter.of(
                    "label_smoothing",
                    ValueType.BELOW_ONE,
                    0.0,
                    "The share of the target that is spread over all labels.")
            .alias("label_smoothing_factor")
            .when(STAGES.loss(), "cross_entropy"::equals, "cross_entropy");
    public static final Parameter<Double> FOCAL_GAMMA = Parameter.of(
                    "focal_gamma", ValueType.NON_NEGATIVE, 2.0, "Focal loss's γ.")
            .when(STAGES.loss(), "focal"::equals, "focal");
    public static final Parameter<MarkerStyle> MARKER = Parameter.of(
                    "entity_marker",
                    ValueType.oneOf(MarkerStyle.class)
                            .alsoSpelt(Map.of("default", "none", "base", "none", "baseline", "none")),
                    MarkerStyle.METHOD2,
                    "How the entities are marked in the sentence.")
            .alias("input_format", "entity_method", "tokenizing_type");
    public static final Parameter<Boolean> PREFIX =
            Parameter.of("entity_prefix", ValueType.FLAG, true, "Puts the subject and the object before the sentence.");
    public static final Parameter<Boolean> ENTITY_EMBEDDING = Parameter.of(
            "entity_embedding",
            ValueType.FLAG,
            false,
            "Adds a learned vector to each token for whether it is in the subject, the object or neither.");
    public static final Parameter<Boolean> CLEAN_BRACKETS =
            Parameter.of("clean_brackets", ValueType.FLAG, false, "In every split, turns 〈〉《》 into apostrophes.");
    public static final Parameter<Boolean> DROP_LABEL_CONFLICTS = Parameter.of(
            "drop_label_conflicts",
            ValueType.FLAG,
            false,
            "Drops training rows whose subject type contradicts their label's prefix.");
    public static final Parameter<Boolean> DROP_TYPE_CONFLICTS = Parameter.of(
            "drop_type_conflicts",
            ValueType.FLAG,
            false,
            "Drops training rows that type an entity PER which is at least as often ORG, or the reverse.");
    public static final Parameter<Boolean> AUGMENT = Parameter.of(
            "mlm_augmentation",
            ValueType.FLAG,
            false,
            "Trains a first pass, then trains anew with a reworded copy of each row of the labels that it got wrong.");
    public static final Parameter<Double> AUGMENT_ACCURACY = Parameter.of(
                    "mlm_augmentation_accuracy",
                    ValueType.SHARE,
                    0.8,
                    "Labels whose validation accuracy in the first pass is at most this are copied.")
            .when(AUGMENT, on -> on, "true");
    public static final Parameter<Double> AUGMENT_PROBABILITY = Parameter.of(
                    "mlm_augmentation_probability",
                    ValueType.FRACTION,
                    0.1,
                    "The chance that a token outside the entities is replaced.")
            .when(AUGMENT, on -> on, "true");
    public static final Parameter<Boolean> CORE = Parameter.of(
            "core",
            ValueType.FLAG,
            false,
            "CoRE: corrects each prediction by what the model says of the entities alone, and by a bias for the negative label.");
    public static final Parameter<List<Double>> CORE_LAMBDAS = Parameter.of(
                    "core_lambdas",
                    ValueType.listOf(ValueType.NUMBER, 2, 2),
                    null,
                    "Fixed weights for those two corrections. Without it they are searched on validation.")
            .when(CORE, on -> on, "true");
    public static final Parameter<Boolean> CONSTRAINT = Parameter.of(
            "label_constraint",
            ValueType.FLAG,
            false,
            "Allows only the labels that training has for the row's pair of entity types.");
    public static final Parameter<Boolean> SUBJECT_FILTER = Parameter.of(
            "subject_filter",
            ValueType.FLAG,
            false,
            "Rules out `org:` labels for a PER subject, and `per:` labels for an ORG.");

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Column> columns() {
        return RelationReader.COLUMNS;
    }

    @Override
    public Row row(Cells cells, String id, boolean labelled) {
        return new Row(id, RelationReader.input(cells).inputs(), null, labelled ? cells.text(LABEL) : null);
    }

    @Override
    public Labels labels(List<Row> train, Labels written) {
        return RelationLabels.of(train, written);
    }

    @Override
    public List<Suspect> suspects(List<Row> rows) {
        return RelationAudit.suspects(rows);
    }

    @Override
    public Map<String, String> entityTypes(Row row) {
        RelationInput input = RelationInput.of(row);
        return Maps.filterValues(
                ImmutableMap.of(
                        RelationInput.SUBJECT,
                        input.subject().type(),
                        RelationInput.OBJECT,
                        input.object().type()),
                type -> !type.isEmpty());
    }

    @Override
    public List<Metric> metrics(Labels labels) {
        return List.of(
                ClassificationMetrics.microF1(labels.negativeIndex()),
                ClassificationMetrics.AUPRC,
                ClassificationMetrics.ACCURACY,
                ClassificationMetrics.CROSS_ENTROPY);
    }

    @Override
    public StageParameters stageParameters() {
        return STAGES;
    }

    @Override
    public List<Parameter<?>> ownParameters() {
        return List.of(
                TrainingParameters.MAX_LENGTH.withDefault(256),
                LABEL_SMOOTHING,
                FOCAL_GAMMA,
                MARKER,
                PREFIX,
                ENTITY_EMBEDDING,
                CLEAN_BRACKETS,
                DROP_LABEL_CONFLICTS,
                DROP_TYPE_CONFLICTS,
                AUGMENT,
                AUGMENT_ACCURACY,
                AUGMENT_PROBABILITY,
                CORE,
                CORE_LAMBDAS,
                CONSTRAINT,
                SUBJECT_FILTER);
    }

    @Override
    public List<Parameter<?>> encodingParameters() {
        return List.of(MARKER, PREFIX, CLEAN_BRACKETS);
    }

    @Override
    public String worthSearching() {
        return """
                loss: {values: [cross_entropy, focal]}
                head: {values: [library, entity_start]}
                entity_embedding: {values: [false, true]}
                label_constraint: {value: true}
                """;
    }

    @Override
    public Optional<Settings> firstPass(Settings trial) {
        return trial.get(AUGMENT) ? Optional.of(trial.with(AUGMENT, false)) : Optional.empty();
    }

    @Override
    public List<Parameter<?>> decodingParameters() {
        return List.of(CORE, CORE_LAMBDAS, CONSTRAINT, SUBJECT_FILTER);
    }

    @Override
    public List<Parameter<?>> parametersOfLaterStages() {
        return ImmutableList.<Parameter<?>>builder()
                .add(AUGMENT, AUGMENT_ACCURACY, AUGMENT_PROBABILITY)
                .addAll(decodingParameters())
                .build();
    }

    @Override
    public Optional<String> decoding(Settings trial) {
        return Stream.of(CORE, CONSTRAINT, SUBJECT_FILTER)
                .filter(trial::get)
                .map(Parameter::name)
                .reduce((first, second) -> first + "+" + second);
    }

    @Override
    public List<String> sentences(Row row) {
        return List.of(splitKey(row));
    }

    @Override
    public String splitKey(Row row) {
        return row.input(RelationInput.SENTENCE);
    }
}
