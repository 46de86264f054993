package dev.sweepyard.relation;

import com.google.common.base.Suppliers;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Holdout;
import dev.sweepyard.data.Row;
import dev.sweepyard.model.ExtendedTable;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.recipe.RelationAudit;
import dev.sweepyard.recipe.RelationDefinition;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.train.Decoded;
import dev.sweepyard.train.Example;
import dev.sweepyard.train.Groundwork;
import dev.sweepyard.train.Loss;
import dev.sweepyard.train.Readout;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Relation extraction: a marked sentence in, one logit for each label out. */
public final class RelationTask implements Task {
    private final RunInputs run;
    private final RelationEncoder encoder;
    private final Optional<Rewording> rewording;
    private final Supplier<List<Example>> examples = Suppliers.memoize(this::prepareExamples);

    public RelationTask(RunInputs run, Groundwork groundwork) {
        this.run = run;
        this.encoder = new RelationEncoder(run);
        this.rewording = run.settings().get(RelationDefinition.AUGMENT)
                ? Optional.of(new Rewording(run, groundwork))
                : Optional.empty();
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
    public int outputCount() {
        return run.splits().labels().names().size();
    }

    @Override
    public ExtendedTable.Additions embeddingAdditions() {
        return new ExtendedTable.Additions(
                encoder.addedTokens(),
                run.settings().get(RelationDefinition.ENTITY_EMBEDDING) ? RelationEncoder.ROLES : 0);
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
        AllowedLabels allowed = new AllowedLabels(run.settings(), run.splits().labels(), keptRows());
        return new RelationDecoder(run.settings(), run.splits(), allowed)
                .decode(validation, test, rows -> softmax(outputs.apply(encoder.encodeEntitiesAlone(rows))));
    }

    private List<Example> prepareExamples() {
        List<Row> kept = keptRows();
        List<Row> rows = Stream.concat(kept.stream(), rewording.stream().flatMap(maker -> maker.copies(kept).stream()))
                .toList();
        return Example.of(
                rows,
                encode(rows),
                rows.stream().mapToInt(row -> (int) row.gold()).toArray(),
                run.settings());
    }

    private List<Row> keptRows() {
        List<Row> train = run.splits().train();
        List<Integer> dropped = new ArrayList<>();
        if (run.settings().get(RelationDefinition.DROP_LABEL_CONFLICTS)) {
            dropped.addAll(RelationAudit.labelConflicts(train));
        }
        if (run.settings().get(RelationDefinition.DROP_TYPE_CONFLICTS)) {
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
