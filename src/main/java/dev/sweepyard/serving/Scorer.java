package dev.sweepyard.serving;

import dev.sweepyard.data.Row;
import dev.sweepyard.ensemble.Panel;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.train.Inference;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Task;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Predicts with weighted runs, and keeps as many of them loaded as its memory allows. Used by one thread. */
public final class Scorer implements AutoCloseable {
    private static final int KEPT_TOKENIZERS = 8;
    /** The rest is left to activations, and to a run that trains meanwhile. */
    private static final int MEMORY_DIVISOR = 4;
    /** An fp32 master and up to two bf16 copies. */
    private static final long BYTES_PER_WEIGHT = 8;

    /** The run is fetched only if none of that name is loaded. */
    public record Member(String name, double weight, Supplier<TrainedRun> run) {}

    private record Loaded(Task task, Inference model, Map<String, Double> fitted, long bytes) {}

    private final long budget;
    private final Tokenizers tokenizers = new Tokenizers(KEPT_TOKENIZERS);
    private final Map<String, Loaded> leastRecentFirst = new LinkedHashMap<>(8, 1, true);

    public Scorer(long memory) {
        this.budget = memory / MEMORY_DIVISOR;
    }

    /** [rows][outputs] */
    public double[][] predict(List<Member> members, List<Row> rows, Runnable betweenBatches) {
        Map<Member, double[][]> outputs = new HashMap<>();
        // Those that are loaded go first, so that an ensemble which does not fit loads only its excess anew.
        List<Member> order = members.stream()
                .sorted(Comparator.comparing(member -> !leastRecentFirst.containsKey(member.name())))
                .toList();
        for (Member member : order) {
            Loaded run = load(member);
            outputs.put(
                    member,
                    run.task().predict(rows, run.fitted(), inputs -> run.model().outputs(inputs, betweenBatches)));
        }
        return Panel.blend(
                members.stream().map(outputs::get).toList(),
                members.stream().mapToDouble(Member::weight).toArray());
    }

    /** Keeps the tokenizers, which take none of a card's memory. A large one loads more slowly than its model. */
    public void unloadModels() {
        trimTo(0);
    }

    /** It can be used again afterwards. */
    @Override
    public void close() {
        unloadModels();
        tokenizers.close();
    }

    private Loaded load(Member member) {
        Loaded loaded = leastRecentFirst.get(member.name());
        if (loaded == null) {
            TrainedRun run = member.run().get();
            ModelConfig config = run.model().config();
            long bytes = BYTES_PER_WEIGHT * config.layers() * config.layerWeights();
            trimTo(budget - bytes);
            RunInputs inputs = run.inputs(tokenizers);
            Task task = run.task(inputs);
            loaded = new Loaded(
                    task,
                    new Inference(inputs, run.checkpoints(), task),
                    run.description().fitted(),
                    bytes);
            leastRecentFirst.put(member.name(), loaded);
        }
        return loaded;
    }

    private void trimTo(long bytes) {
        long used = leastRecentFirst.values().stream().mapToLong(Loaded::bytes).sum();
        for (Iterator<Loaded> oldest = leastRecentFirst.values().iterator(); used > bytes && oldest.hasNext(); ) {
            Loaded run = oldest.next();
            run.model().close();
            used -= run.bytes();
            oldest.remove();
        }
    }
}
