package dev.sweepyard.worker;

import dev.sweepyard.data.Holdout;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.RunSpec.Kind;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.store.Stages;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A run's stages so far, and which of them each next one builds on. Positions count from 1. */
final class Lineage {
    private final RunSpec spec;
    private final List<RunSpec.Stage> plan;
    private final List<Stages.Finished> done = new ArrayList<>();

    Lineage(RunSpec spec) {
        this.spec = spec;
        this.plan = spec.stages();
    }

    List<RunSpec.Stage> plan() {
        return plan;
    }

    int nextPosition() {
        return done.size() + 1;
    }

    boolean nextIsLastTraining() {
        return plan.stream().skip(nextPosition()).noneMatch(stage -> stage.kind() == Kind.FINE_TUNING);
    }

    void add(Stages.Finished stage) {
        done.add(stage);
    }

    int count(Kind kind) {
        return indices(kind).size();
    }

    /** The checkpoints that the next stage, which is of this kind, loads over the pretrained model. */
    List<Stages.Finished> parents(Kind kind) {
        List<Integer> own = switch (kind) {
            case TAPT -> List.of();
            case FIRST_PASS, FINE_TUNING -> indices(kind);
            case DECODING ->
                indices(Kind.FINE_TUNING).stream()
                        .filter(index -> index < bestPosition(Kind.FINE_TUNING))
                        .toList();
        };
        return Holdout.pick(
                done, Stream.concat(indices(Kind.TAPT).stream(), own.stream()).toList());
    }

    int bestPosition(Kind kind) {
        return 1
                + Collections.min(
                        indices(kind),
                        Tasks.named(spec.task())
                                .goal(spec.metric())
                                .bestFirst(index -> done.get(index).metrics().getOrDefault(spec.metric(), Double.NaN)));
    }

    Stages.Finished best(Kind kind) {
        return done.get(bestPosition(kind) - 1);
    }

    /** The scores of the run's final predictions, with pretraining's perplexities beside them. */
    Map<String, Double> runMetrics() {
        Map<String, Double> metrics = new HashMap<>(best(count(Kind.DECODING) > 0 ? Kind.DECODING : Kind.FINE_TUNING)
                .metrics());
        parents(Kind.TAPT).forEach(stage -> metrics.putAll(stage.metrics()));
        return metrics;
    }

    private List<Integer> indices(Kind kind) {
        return IntStream.range(0, done.size())
                .filter(index -> plan.get(index).kind() == kind)
                .boxed()
                .toList();
    }
}
