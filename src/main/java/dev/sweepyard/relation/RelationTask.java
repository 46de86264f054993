package dev.sweepyard.relation;

import com.google.common.base.Suppliers;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Holdout;
import dev.sweepyard.data.Row;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.model.ExtendedTable;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.Mention;
import dev.sweepyard.recipe.RelationAudit;
import dev.sweepyard.recipe.RelationDefinition;
import dev.sweepyard.recipe.RelationInput;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.train.Decoded;
import dev.sweepyard.train.Example;
import dev.sweepyard.train.Groundwork;
import dev.sweepyard.train.LibraryInput;
import dev.sweepyard.train.Loss;
import dev.sweepyard.train.Readout;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Task;
import dev.sweepyard.train.TrainingFacts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Relation extraction: a marked sentence in, one logit for each label out. */
public final class RelationTask implements Task {
    private final RunInputs run;
    private final TrainingFacts facts;
    private final RelationEncoder encoder;
    private final RelationDecoder decoder;
    private final Optional<Rewording> rewording;
    private final Supplier<List<Example>> examples = Suppliers.memoize(this::prepareExamples);

    public RelationTask(RunInputs run, Groundwork groundwork) {
        this(
                run,
                factsOf(run.settings(), run.model().config(), run.splits().train()),
                run.settings().get(RelationDefinition.AUGMENT)
                        ? Optional.of(new Rewording(run, groundwork))
                        : Optional.empty());
    }

    /** The task of a run that has been trained. */
    public static RelationTask trained(RunInputs run, TrainingFacts facts) {
        return new RelationTask(run, facts, Optional.empty());
    }

    private RelationTask(RunInputs run, TrainingFacts facts, Optional<Rewording> rewording) {
        this.run = run;
        this.facts = facts;
        this.encoder = new RelationEncoder(run, facts.addedTokens(), facts.firstAddedId());
        this.decoder = new RelationDecoder(
                run.settings(),
                run.splits(),
                new AllowedLabels(run.settings(), run.splits().labels(), facts.combinations()));
        this.rewording = rewording;
    }

    public static TrainingFacts factsOf(Settings settings, ModelConfig config, List<Row> train) {
        return new TrainingFacts(
                RelationEncoder.newTokens(settings, train),
                config.vocabulary(),
                AllowedLabels.combinations(keptRows(settings, train)));
    }

    @Override
    public List<Example> trainingExamples() {
        return examples.get();
    }

    @Override
    public List<Tokens> encode(List<Row> rows) {
        return encoder.encode(rows);
    }

    @Override
    public List<String> addedTokens() {
        return facts.addedTokens();
    }

    @Override
    public int outputCount() {
        return run.splits().labels().names().size();
    }

    @Override
    public ExtendedTable.Additions embeddingAdditions() {
        // An exported model's table holds the added tokens already.
        return new ExtendedTable.Additions(
                Math.max(
                        0,
                        facts.firstAddedId()
                                + facts.addedTokens().size()
                                - run.model().config().vocabulary()),
                run.settings().get(RelationDefinition.ENTITY_EMBEDDING) ? RelationEncoder.ROLES : 0,
                encoder.entities());
    }

    @Override
    public Loss loss(Settings stage) {
        return ClassificationLosses.of(stage);
    }

    @Override
    public Readout fitReadout(Settings stage, Function<List<Tokens>, double[][]> outputs) {
        return RelationTask::softmax;
    }

    @Override
    public Decoded decode(double[][] validation, double[][] test, Function<List<Tokens>, double[][]> outputs) {
        return decoder.decode(validation, test, entitiesAlone(outputs));
    }

    @Override
    public double[][] predict(List<Row> rows, Map<String, Double> fitted, Function<List<Tokens>, double[][]> outputs) {
        return decoder.predict(rows, softmax(outputs.apply(encode(rows))), fitted, entitiesAlone(outputs));
    }

    @Override
    public LibraryInput libraryInput() {
        List<String> types = facts.combinations().get(0);
        RelationInput example = new RelationInput(
                "SUBJECT is related to OBJECT.", new Mention(0, 7, types.get(0)), new Mention(22, 28, types.get(1)));
        return new LibraryInput(encoder.asTexts(new Row("", example.inputs(), null, null)), List.of());
    }

    private Function<List<Row>, double[][]> entitiesAlone(Function<List<Tokens>, double[][]> outputs) {
        return rows -> softmax(outputs.apply(encoder.encodeEntitiesAlone(rows)));
    }

    private List<Example> prepareExamples() {
        List<Row> kept = keptRows(run.settings(), run.splits().train());
        List<Row> rows = Stream.concat(kept.stream(), rewording.stream().flatMap(maker -> maker.copies(kept).stream()))
                .toList();
        return Example.of(
                rows,
                run.encodeOnce(this, rows),
                rows.stream().mapToInt(row -> (int) row.gold()).toArray(),
                run.settings());
    }

    private static List<Row> keptRows(Settings settings, List<Row> train) {
        List<Integer> dropped = new ArrayList<>();
        if (settings.get(RelationDefinition.DROP_LABEL_CONFLICTS)) {
            dropped.addAll(RelationAudit.labelConflicts(train));
        }
        if (settings.get(RelationDefinition.DROP_TYPE_CONFLICTS)) {
            dropped.addAll(RelationAudit.typeConflicts(train));
        }
        List<Row> kept = Holdout.without(train, dropped);
        if (kept.isEmpty()) {
            throw new BadInputException("Every training row has a conflict, so dropping them leaves none.");
        }
        return kept;
    }

    private static double[][] softmax(double[][] logits) {
        return Arrays.stream(logits)
                .map(row -> {
                    double top = Arrays.stream(row).max().orElseThrow();
                    double[] powers = Arrays.stream(row)
                            .map(logit -> Math.exp(logit - top))
                            .toArray();
                    double total = Arrays.stream(powers).sum();
                    return Arrays.stream(powers).map(power -> power / total).toArray();
                })
                .toArray(double[][]::new);
    }
}
