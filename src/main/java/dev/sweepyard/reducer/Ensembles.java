package dev.sweepyard.reducer;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Row;
import dev.sweepyard.ensemble.Comparison;
import dev.sweepyard.ensemble.Panel;
import dev.sweepyard.ensemble.Weighting;
import dev.sweepyard.metric.Metric;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.Submission;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.store.Datasets;
import dev.sweepyard.store.Ensemble;
import dev.sweepyard.store.Members;
import dev.sweepyard.store.Members.Candidate;
import dev.sweepyard.store.Predictions;
import dev.sweepyard.store.Predictions.Split;
import dev.sweepyard.store.Runs;
import dev.sweepyard.store.Sql;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.sweep.EnsembleOrder;
import dev.sweepyard.sweep.EnsembleRule;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes ensembles from stored predictions. Nothing is trained. */
@ApplicationScoped
@Transactional
public class Ensembles {
    private final Members members;
    private final Predictions predictions;
    private final Datasets datasets;
    private final Sql sql;

    Ensembles(Members members, Predictions predictions, Datasets datasets, Sql sql) {
        this.members = members;
        this.predictions = predictions;
        this.datasets = datasets;
        this.sql = sql;
    }

    public Ensemble create(EnsembleOrder order) {
        sql.lock("ensemble " + order.name());
        if (Ensemble.withOwnName(order.name()).isPresent()) {
            throw new BadInputException(
                    "There is an ensemble named '" + order.name() + "' already. Choose another name.");
        }
        return build(
                order.sweeps().stream().map(Sweep::named).distinct().toList(), Optional.of(order.name()), order.rule());
    }

    /** The submission file: the predictions on test or, if there is none, on validation. */
    public String submission(Ensemble ensemble) {
        Sweep sweep = Sweep.findById(ensemble.sweepId);
        TaskDefinition task = Tasks.named(sweep.task);
        Splits splits = sweep.dataPlan().load(task, datasets::rows);
        Split split = splits.test().isEmpty() ? Split.VALIDATION : Split.TEST;
        Submission submission = datasets.submission(sweep, ensemble.decimals);
        return submission.header()
                + submission.lines(
                        split.rows(splits).stream().map(Row::id).toList(), predictions.ofEnsemble(ensemble.id, split));
    }

    /** In place of the one from any earlier end of the sweep. */
    void ofSweep(Sweep sweep) {
        Ensemble.delete("sweepId = ?1 and automatic = true", sweep.id);
        Set<String> begun = members.ofSweep(sweep.id).stream()
                .filter(trial -> trial.state() != Runs.State.CANCELLED)
                .map(Candidate::name)
                .collect(Collectors.toSet());
        build(List.of(sweep), Optional.empty(), sweep.file().ensemble().among(begun));
    }

    private Ensemble build(List<Sweep> sweeps, Optional<String> name, EnsembleRule rule) {
        List<Candidate> trials = sweeps.stream()
                .flatMap(sweep -> members.ofSweep(sweep.id).stream())
                .toList();
        List<Candidate> named = rule.members().stream()
                .map(member -> resolve(member.trial(), trials))
                .toList();
        Sweep lead = commonGround(Stream.concat(
                        sweeps.stream(), named.stream().map(trial -> Sweep.<Sweep>findById(trial.sweep())))
                .toList());
        TaskDefinition task = Tasks.named(lead.task);
        Splits splits = lead.dataPlan().load(task, datasets::rows);
        Metric metric = task.objective(lead.metric, splits.labels());
        List<Candidate> chosen = named.isEmpty()
                ? Selection.best(trials, lead.metric, metric.goal(), rule.topK())
                : Selection.distinct(named);
        Weighting weighting = rule.method().equals(EnsembleRule.GIVEN)
                ? Weighting.given(chosen.stream()
                        .mapToDouble(trial -> givenWeight(trial, named, rule))
                        .toArray())
                : requireNonNull(Weighting.METHODS.get(rule.method()));

        Panel panel = new Panel(Row.gold(splits.validation()), outputs(chosen, Split.VALIDATION));
        double[] weights = weighting.fit(panel, metric);
        double[][] validation = Panel.blend(panel.members(), weights);
        double[][] test = splits.test().isEmpty() ? new double[0][] : Panel.blend(outputs(chosen, Split.TEST), weights);
        Map<String, Double> metrics = task.score(splits, validation, test);

        Ensemble ensemble =
                Ensemble.create(lead, name, rule, metrics, Comparison.of(panel, weighting, weights, metric));
        members.save(ensemble.id, chosen, weights);
        predictions.saveForEnsemble(ensemble.id, splits, Split.VALIDATION, validation);
        predictions.saveForEnsemble(ensemble.id, splits, Split.TEST, test);
        return ensemble;
    }

    /** Members that share a checkpoint become one, with their weights added. */
    private static double givenWeight(Candidate trial, List<Candidate> named, EnsembleRule rule) {
        return IntStream.range(0, named.size())
                .filter(i -> named.get(i).stages().equals(trial.stages()))
                .mapToDouble(i -> requireNonNull(rule.members().get(i).weight()))
                .sum();
    }

    private List<double[][]> outputs(List<Candidate> trials, Split split) {
        return trials.stream()
                .map(trial -> predictions.ofStages(trial.stages(), split))
                .toList();
    }

    /** A hand-picked trial of these sweeps by its name, or any trial by its id. */
    private Candidate resolve(String reference, List<Candidate> trials) {
        List<Candidate> byName =
                trials.stream().filter(trial -> reference.equals(trial.name())).toList();
        if (byName.size() > 1) {
            throw new BadInputException(
                    "Several of these sweeps have a trial named '" + reference + "'. Give its id instead.");
        }
        Candidate trial = byName.stream()
                .findFirst()
                .or(() -> Optional.ofNullable(Longs.tryParse(reference)).flatMap(members::find))
                .orElseThrow(() -> new BadInputException(
                        "There is no trial '" + reference + "'. Give its id, or its name together with its sweep."));
        if (trial.state() != Runs.State.FINISHED) {
            throw new BadInputException("The member '" + reference + "' has no predictions, as its state is '"
                    + Json.tree(trial.state()).asText() + "'. "
                    + Objects.requireNonNullElse(trial.error(), "Choose finished trials."));
        }
        return trial;
    }

    /** The first sweep, whose metric judges the ensemble, once all are known to predict the same rows. */
    private static Sweep commonGround(List<Sweep> sweeps) {
        Sweep lead = sweeps.get(0);
        for (Sweep other : sweeps) {
            if (!other.task.equals(lead.task) || !other.dataPlan().scoresSameRows(lead.dataPlan())) {
                throw new BadInputException(
                        "Sweeps " + lead.id + " and " + other.id
                                + " have different validation rows, test rows or labels, so their predictions cannot be blended.");
            }
        }
        return lead;
    }
}
