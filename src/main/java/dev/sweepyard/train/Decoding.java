package dev.sweepyard.train;

import com.google.common.collect.Maps;
import dev.sweepyard.data.Json;
import dev.sweepyard.metric.Metric;
import dev.sweepyard.tensor.Scope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The stage after fine-tuning, in which a task adjusts the best checkpoint's predictions. Its artifact is the fitted values. */
public final class Decoding {
    private static final String FITTED = "fitted_";

    private Decoding() {}

    /** The fitted values, which a stage's metrics hold beside its scores. */
    public static Map<String, Double> fittedAmong(Map<String, Double> metrics) {
        return Maps.filterKeys(
                metrics,
                name -> Stream.of(Metric.VALIDATION, Metric.TEST, FITTED).noneMatch(name::startsWith));
    }

    public static StageResult run(StageInputs stage, Task task, double[][] validation, double[][] test) {
        RunInputs run = stage.run();
        // The model is loaded only if the task asks it something.
        Decoded decoded = task.decode(
                validation,
                test,
                inputs -> Scope.call(() -> TaskModel.load(stage, task, List.of())
                        .predict(inputs, BatchListener.of(stage.listener(), stage.listener()::checkStaying))));
        Map<String, Double> metrics = run.definition().score(run.splits(), decoded.validation(), decoded.test());
        decoded.fittedValidation()
                .ifPresent(fitted -> run.definition()
                        .score(run.splits(), fitted, new double[0][])
                        .forEach((name, score) -> metrics.put(FITTED + name, score)));
        metrics.putAll(decoded.fitted());
        try {
            Files.writeString(stage.checkpoint(), Json.write(decoded.fitted()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new StageResult(0, metrics, decoded.validation(), decoded.test(), new Throughput(0, 0));
    }
}
