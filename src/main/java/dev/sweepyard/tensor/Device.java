package dev.sweepyard.tensor;

import ai.djl.engine.EngineException;
import com.google.common.base.Suppliers;
import dev.sweepyard.data.BadInputException;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Where this process computes.
 *
 * @param id libtorch's name for it
 * @param memory in bytes
 * @param fastestType for matrix products
 * @param warning set if the machine has a card that is not being used
 */
public record Device(String id, String description, long memory, DataType fastestType, Optional<String> warning) {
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

    public boolean hasBf16() {
        return fastestType == DataType.BFLOAT16;
    }

    private static Device detect() {
        Optional<Hardware.Card> card = Hardware.firstCard();
        String name = card.map(Hardware.Card::name).orElse("GPU");
        if (libtorchRunsOnGpu(
                name,
                () -> Scope.run(() -> Operator.ZEROS
                        .call(new long[] {1}, DataType.FLOAT32.code(), FIRST_GPU)
                        .plus(1)))) {
            return new Device(
                    FIRST_GPU,
                    name,
                    card.map(Hardware.Card::memory).orElse(Long.MAX_VALUE),
                    card.map(Hardware.Card::fastestType).orElse(DataType.FLOAT32),
                    Optional.empty());
        }
        return new Device(
                HOST,
                "CPU",
                Hardware.hostMemory(),
                Hardware.processorHasBf16() ? DataType.BFLOAT16 : DataType.FLOAT32,
                card.map(
                        unused -> "This machine has a GPU (" + name
                                + "), but this libtorch cannot use it, so training runs on the CPU. Set PYTORCH_LIBRARY_PATH to the lib folder of libtorch 2.7.1+cu128 (docs/operations.md)."));
    }

    /** A CUDA build that sees a card which it has no kernels for is refused: it was meant to use that card. */
    static boolean libtorchRunsOnGpu(String card, Runnable kernel) {
        try {
            kernel.run();
            return true;
        } catch (EngineException e) {
            if (String.valueOf(e.getMessage()).contains("no kernel image")) {
                throw new BadInputException("This build of libtorch has no kernels for the " + card
                        + ". Use another card, or a build that supports it.");
            }
            return false;
        }
    }
}
