package dev.sweepyard.worker;

import ai.djl.engine.EngineException;
import com.google.common.base.Throwables;
import dev.sweepyard.tensor.OutOfTensorMemoryException;
import java.util.List;

/** Words for what went wrong on a worker. */
final class Failures {
    private Failures() {}

    static String cause(Throwable failure) {
        Throwable root = Throwables.getRootCause(failure);
        if (String.valueOf(root.getMessage()).contains("No space left on device")) {
            return "The worker's disk is full. Free some space, then try again (for a sweep, `sweepyard retry`).";
        } else if (failure instanceof OutOfTensorMemoryException) {
            return "The model does not fit in the worker's memory. " + failure.getMessage();
        }
        // libtorch's message ends with its cause, after a listing of the script.
        List<String> lines = root.toString().strip().lines().toList();
        return lines.get(failure instanceof EngineException ? lines.size() - 1 : 0);
    }
}
