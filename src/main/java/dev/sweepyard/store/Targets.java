package dev.sweepyard.store;

import com.google.common.collect.Streams;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.RunReference;
import dev.sweepyard.recipe.RunSpec;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the runs behind a name, and the checkpoints behind a run. */
@ApplicationScoped
@Transactional
public class Targets {
    private static final Pattern TRIAL = Pattern.compile("trial:(\\d{1,18})");
    private static final String ENSEMBLE = "ensemble:";

    /** A stage that a trained run consists of. The checkpoint is null if it has been collected. */
    public record Layer(
            RunSpec.Kind kind,
            String key,
            @Nullable String checkpoint,
            @Nullable Long checksum,
            Map<String, Double> metrics) {}

    private final Sql sql;
    private final Runs runs;
    private final Results results;
    private final Datasets datasets;

    Targets(Sql sql, Runs runs, Results results, Datasets datasets) {
        this.sql = sql;
        this.runs = runs;
        this.results = results;
        this.datasets = datasets;
    }

    /** A sweep's id or name, for its ensemble; or {@code ensemble:NAME}, {@code trial:ID}, {@code run:ID} or {@code run:ID/tapt}. */
    public Target named(String name) {
        Matcher trial = TRIAL.matcher(name);
        Target target = RunReference.parse(name)
                .map(this::ofRun)
                .orElseGet(
                        () -> trial.matches() ? ofTrial(Long.parseLong(trial.group(1))) : ofEnsemble(ensemble(name)));
        target.members().forEach(member -> layers(member.run()));
        return target;
    }

    /** A run as the pretrained model of other runs. */
    public PinnedModel pin(RunReference reference) {
        List<Layer> layers;
        try {
            layers = layers(reference);
        } catch (NotFound | Conflict e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
        PinnedModel base = runs.spec(reference.run()).model();
        String key = Streams.findLast(layers.stream().filter(layer -> layer.kind() != RunSpec.Kind.DECODING))
                .orElseThrow()
                .key();
        return new PinnedModel(
                reference.text(),
                key,
                base.layers(),
                base.maxLength(),
                base.layerWeights(),
                base.tableWeights(),
                base.limitations());
    }

    /** Earliest first. It refuses a run that lacks any of them. */
    public List<Layer> layers(RunReference reference) {
        record Outcome(long trialId, String state, boolean restoring) {}
        long id = reference.run();
        Outcome run = sql.first(Outcome.class, "select * from run where id = ?", id)
                .orElseThrow(() -> new NotFound("run", id));
        if (!reference.tapt() && !run.state().equals("finished") && !run.restoring()) {
            throw new Conflict("Run " + id + " has no model, as its state is '" + run.state() + "'.");
        }
        // A stage that was computed again, for any run, is as good as this run's own.
        List<Layer> layers = sql.list(Layer.class, """
                select rs.kind, rs.key, kept.checkpoint, kept.checksum, own.metrics
                from run_stage rs join run r on r.id = rs.run_id
                join stage own on own.id = rs.stage_id and (own.checkpoint is not null or rs.kind <> 'tapt')
                left join lateral (select * from stage s where (s.id = own.id or s.key = own.key and s.reusable)
                                   and s.checkpoint is not null and not s.collected order by s.id <> own.id limit 1) kept on true
                where r.id = ? and (rs.kind = 'tapt'
                    or not ? and (rs.kind = 'decoding' or rs.kind = 'fine_tuning' and rs.position <= r.best_stage))
                order by rs.position
                """, id, reference.tapt());
        if (layers.isEmpty()) {
            throw new Conflict("Run " + id + " has no finished TAPT stage.");
        }
        if (layers.stream().anyMatch(layer -> layer.checkpoint() == null && layer.kind() != RunSpec.Kind.DECODING)) {
            throw new Conflict(
                    "The checkpoints of trial " + run.trialId() + " (run " + id
                            + ") have been collected, as it was not among the best. Submit its settings under 'trials' to train it again.");
        }
        return layers;
    }

    public Sweep sweepOf(long run) {
        return Sweep.findById(sql.value(Long.class, "select sweep_id from run where id = ?", run)
                .orElseThrow(() -> new NotFound("run", run)));
    }

    private static Ensemble ensemble(String name) {
        if (name.startsWith(ENSEMBLE)) {
            return Ensemble.named(name.substring(ENSEMBLE.length()));
        }
        Sweep sweep = Sweep.named(name);
        return Ensemble.ofSweep(sweep.id)
                .orElseThrow(() -> new Conflict("Sweep " + sweep.id + " has no ensemble, and its state is '"
                        + sweep.state + "'. Name one of its finished trials instead, as trial:ID."));
    }

    private Target ofEnsemble(Ensemble ensemble) {
        Summaries.EnsembleSummary summary = results.ensemble(ensemble);
        return new Target(
                ENSEMBLE + ensemble.name,
                datasets.submission(Sweep.findById(ensemble.sweepId), ensemble.decimals),
                summary.members().stream()
                        .filter(member -> member.weight() != 0)
                        .flatMap(member -> runsOf(member.trial(), member.weight()).stream())
                        .toList(),
                summary.metrics());
    }

    private Target ofTrial(long id) {
        Map<String, Double> metrics = results.trial(id).metrics();
        return of("trial:" + id, runsOf(id, 1), metrics);
    }

    private Target ofRun(RunReference run) {
        Map<String, Double> metrics = run.tapt()
                ? layers(run).get(0).metrics()
                : results.run(run.run()).metrics();
        return of(run.text(), List.of(new Target.Member(run, 1)), metrics);
    }

    private Target of(String name, List<Target.Member> members, Map<String, Double> metrics) {
        return new Target(name, datasets.submission(sweepOf(members.get(0).run().run()), null), members, metrics);
    }

    private List<Target.Member> runsOf(long trial, double weight) {
        List<Long> ids = sql.values(Long.class, "select id from run where trial_id = ? order by id", trial);
        return ids.stream()
                .map(id -> new Target.Member(new RunReference(id, false), weight / ids.size()))
                .toList();
    }
}
