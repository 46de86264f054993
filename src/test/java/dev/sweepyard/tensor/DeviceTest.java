package dev.sweepyard.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.engine.EngineException;
import dev.sweepyard.data.BadInputException;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class DeviceTest {
    @Test
    void aCardWithoutKernelsIsRefusedAndABuildWithoutCudaFallsBack() {
        Function<String, Runnable> failing = message -> () -> {
            throw new EngineException(message);
        };
        assertThatThrownBy(() -> Device.libtorchRunsOnGpu(
                        "V100", failing.apply("CUDA error: no kernel image is available for execution on the device")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("V100");
        assertThat(Device.libtorchRunsOnGpu(
                        "V100", failing.apply("Could not run 'aten::empty' with arguments from the 'CUDA' backend")))
                .isFalse();
    }
}
