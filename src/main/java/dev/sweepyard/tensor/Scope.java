package dev.sweepyard.tensor;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** Owns native memory. A tensor belongs to the innermost scope of its thread, and is freed however that scope ends. */
public final class Scope {
    private static final ThreadLocal<Deque<List<Object>>> OPEN = ThreadLocal.withInitial(() -> {
        Torch.prepareThread();
        return new ArrayDeque<>();
    });

    private Scope() {}

    public static void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    /** For results that hold no tensors. */
    public static <T> T call(Supplier<T> work) {
        Deque<List<Object>> open = OPEN.get();
        open.push(new ArrayList<>());
        try {
            return work.get();
        } finally {
            free(open.pop());
        }
    }

    /** For a result whose tensors outlive every scope, such as a model that is kept warm. */
    public static <T> Held<T> hold(Supplier<T> work) {
        return call(() -> {
            T value = work.get();
            List<Object> owned = requireNonNull(OPEN.get().peek());
            Held<T> held = new Held<>(value, List.copyOf(owned));
            owned.clear();
            return held;
        });
    }

    /** Frees all that the work made but its result, which passes to the enclosing scope. */
    public static Tensor keep(Supplier<Tensor> work) {
        return keepAll(() -> List.of(work.get())).get(0);
    }

    public static List<Tensor> keepAll(Supplier<List<Tensor>> work) {
        List<Long> handles =
                call(() -> work.get().stream().map(Tensor::newHandle).toList());
        return handles.stream().map(Tensor::new).toList();
    }

    /** Keeps a tensor, or the {@link Mapping} behind one, until the current scope ends. */
    static void own(Object resource) {
        requireNonNull(OPEN.get().peek(), "tensors are made inside a Scope").add(resource);
    }

    private static void free(List<Object> resources) {
        for (Object owned : resources) {
            if (owned instanceof Tensor tensor) {
                tensor.free();
            } else if (owned instanceof Mapping mapping) {
                mapping.release();
            }
        }
    }

    /** A value and the native memory behind it, to be closed once. */
    public record Held<T>(T value, List<Object> resources) implements AutoCloseable {
        @Override
        public void close() {
            free(resources);
        }
    }
}
