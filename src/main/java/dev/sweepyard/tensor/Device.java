package dev.sweepyard.tensor;

import ai.djl.engine.EngineException;
import com.google.common.base.Suppliers;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Where this process computes.
 *
 * @param id libtorch's name for it
 * @param warning set if the machine has a card that is not being used
 */
public record Device(String id, String description, boolean hasBf16, Optional<String> warning) {
    static final String HOST = "cpu";
    private static final String FIRST_GPU = "cuda:0";
    private static final Supplier<Device> CURRENT = Suppliers.memoize(Device::detect);

    /** Loads libtorch on first use. */
    public static Device current() {
        return CURRENT.get();
    }

    public boolean isGpu() {
        return !id.equals(HOST);
    }

    private static Device detect() {
        Optional<Hardware.Card> card = Hardware.firstCard();
        if (libtorchSeesGpu()) {
            return new Device(
                    FIRST_GPU,
                    card.map(Hardware.Card::name).orElse("GPU"),
                    card.filter(Hardware.Card::hasBf16).isPresent(),
                    Optional.empty());
        }
        return new Device(
                HOST,
                "CPU",
                Hardware.processorHasBf16(),
                card.map(
                        unused -> "This machine has a GPU (" + unused.name()
                                + "), but this libtorch cannot use it, so training runs on the CPU. Set PYTORCH_LIBRARY_PATH to the lib folder of libtorch 2.7.1+cu128 (docs/operations.md)."));
    }

    private static boolean libtorchSeesGpu() {
        try {
            Scope.run(() -> Operator.ZEROS.call(new long[] {1}, DataType.FLOAT32.code(), FIRST_GPU));
            return true;
        } catch (EngineException noCuda) {
            return false;
        }
    }
}
