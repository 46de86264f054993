package dev.sweepyard.coordinator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Dialect;
import dev.sweepyard.messaging.Outbox;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.store.Errands;
import dev.sweepyard.store.Target;
import dev.sweepyard.store.Targets;
import dev.sweepyard.store.Workers;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Takes requests for predictions and exports, and tells the workers of them. */
@ApplicationScoped
@Transactional
public class ErrandDesk {
    private static final int MAX_ROWS = 256;

    private final Targets targets;
    private final Errands errands;
    private final Workers workers;
    private final Outbox outbox;

    ErrandDesk(Targets targets, Errands errands, Workers workers, Outbox outbox) {
        this.targets = targets;
        this.errands = errands;
        this.workers = workers;
        this.outbox = outbox;
    }

    /** Each of these returns the errand's id. */
    public long predict(String model, List<JsonNode> objects) {
        if (objects.isEmpty() || objects.size() > MAX_ROWS) {
            throw new BadInputException("'rows' must hold 1 to " + MAX_ROWS + " rows, not " + objects.size()
                    + ". POST /api/v1/jobs/predict takes a file of any number.");
        }
        Target target = predicting(model);
        TaskDefinition task = Tasks.named(target.submission().task());
        long errand = errands.create(Errands.Kind.ROWS, target);
        errands.addPart(
                errand,
                IntStream.range(0, objects.size())
                        .mapToObj(position -> task.readInput(objects.get(position), position, Dialect.USUAL))
                        .toList());
        workers.byReadinessFor(target).stream().findFirst().ifPresent(worker -> {
            errands.reserve(errand, worker.id());
            outbox.sendErrand(worker, errand);
        });
        return errand;
    }

    /** The file is read as the model's task calls for. */
    public long predict(String model, Function<String, DataFile> fileForTask) {
        Target target = predicting(model);
        long errand = errands.create(Errands.Kind.FILE, target);
        String task = target.submission().task();
        Tasks.named(task).readInputParts(fileForTask.apply(task), rows -> errands.addPart(errand, rows));
        return announce(errand, target);
    }

    public long export(String model) {
        Target target = targets.named(model);
        long errand = errands.create(Errands.Kind.EXPORT, target);
        errands.addPart(errand, List.of());
        return announce(errand, target);
    }

    private Target predicting(String model) {
        Target target = targets.named(model);
        if (target.isTapt()) {
            throw new BadInputException("A TAPT stage has no head, and so predicts nothing. Name its run.");
        }
        return target;
    }

    private long announce(long errand, Target target) {
        workers.byReadinessFor(target).stream()
                .limit(errands.parts(errand).size())
                .forEach(worker -> outbox.sendErrand(worker, errand));
        return errand;
    }
}
