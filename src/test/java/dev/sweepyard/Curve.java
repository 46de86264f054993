package dev.sweepyard;

import dev.sweepyard.train.Progress;
import dev.sweepyard.train.StageListener;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Records what a stage reports. */
public final class Curve implements StageListener {
    private final Map<String, TreeMap<Integer, Double>> points = new HashMap<>();

    @Override
    public void report(Progress progress, Map<String, Double> metrics) {
        metrics.forEach((name, value) -> of(name).put(progress.step(), value));
    }

    @Override
    public void checkWanted() {}

    /** A metric's values by step. */
    public TreeMap<Integer, Double> of(String metric) {
        return points.computeIfAbsent(metric, name -> new TreeMap<>());
    }
}
