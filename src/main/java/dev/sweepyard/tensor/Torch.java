package dev.sweepyard.tensor;

import ai.djl.engine.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Loads libtorch through DJL and calls its operators. */
public final class Torch {
    static final Natives NATIVES = loadEngine();

    private static final long MODULE = loadOperators();

    private Torch() {}

    public static void seed(long seed) {
        NATIVES.torchManualSeed(seed);
    }

    /** Outside this, operators record no graph. */
    public static <T> T recordingGradients(Supplier<T> work) {
        boolean before = NATIVES.torchIsGradMode();
        NATIVES.torchSetGradMode(true);
        try {
            return work.get();
        } finally {
            NATIVES.torchSetGradMode(before);
        }
    }

    /** These switches belong to the calling thread. */
    static void prepareThread() {
        NATIVES.setGraphExecutorOptimize(false);
        NATIVES.torchSetGradMode(false);
        Cores.prepareThread();
    }

    static int[] hostDevice() {
        return new int[] {0, -1};
    }

    /** The operator's results, in the current scope. An element is empty where libtorch gave None. */
    static List<Optional<Tensor>> call(Operator operator, Object... arguments) {
        long[] values = new long[arguments.length];
        int made = 0;
        try {
            for (; made < arguments.length; made++) {
                values[made] = wrap(arguments[made]);
            }
            List<Optional<Tensor>> results = new ArrayList<>();
            unwrap(NATIVES.moduleRunMethod(MODULE, operator.name(), values, true, false), results);
            return results;
        } catch (RuntimeException e) {
            throw OutOfTensorMemoryException.inPlaceOf(e);
        } finally {
            for (int i = 0; i < made; i++) {
                NATIVES.torchDeleteIValue(values[i]);
            }
        }
    }

    private static long wrap(Object argument) {
        if (argument instanceof Tensor tensor) {
            return NATIVES.iValueFromTensor(tensor.handle());
        } else if (argument instanceof Double number) {
            return NATIVES.iValueFromDouble(number);
        } else if (argument instanceof Number whole) {
            return NATIVES.iValueFromLong(whole.longValue());
        } else if (argument instanceof Boolean flag) {
            return NATIVES.iValueFromBool(flag);
        } else if (argument instanceof long[] shape) {
            return NATIVES.iValueFromLongList(shape);
        } else if (argument instanceof List<?> tensors) {
            return NATIVES.iValueFromTensorList(tensors.stream()
                    .mapToLong(tensor -> ((Tensor) tensor).handle())
                    .toArray());
        }
        return NATIVES.iValueFromString((String) argument);
    }

    private static void unwrap(long value, List<Optional<Tensor>> results) {
        try {
            if (NATIVES.iValueIsTensor(value)) {
                results.add(Optional.of(new Tensor(NATIVES.iValueToTensor(value))));
            } else if (NATIVES.iValueIsList(value)) {
                Arrays.stream(NATIVES.iValueToIValueList(value)).forEach(element -> unwrap(element, results));
            } else {
                results.add(Optional.empty());
            }
        } finally {
            NATIVES.torchDeleteIValue(value);
        }
    }

    private static Natives loadEngine() {
        NativeEnvironment.prepare();
        Engine.getEngine("PyTorch");
        return Natives.bind();
    }

    private static long loadOperators() {
        try {
            Path archive = Files.createTempFile("sweepyard-operators", ".zip");
            try {
                ScriptArchive.write(archive);
                return NATIVES.moduleLoad(archive.toString(), hostDevice(), false, new String[0], new String[0], true);
            } finally {
                Files.delete(archive);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
