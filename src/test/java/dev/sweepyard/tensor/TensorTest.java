package dev.sweepyard.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sweepyard.Fixtures;
import dev.sweepyard.data.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TensorTest {
    @TempDir
    Path folder;

    @Test
    void dropoutMaskDropsItsShareIndependently() {
        Scope.run(() -> {
            DropoutMask mask = DropoutMask.draw(new long[] {999, 1001}, 0.1, new SplittableRandom(1), DataType.FLOAT32);
            float[] keep = mask.keep().toFloats();
            assertThat(mask.keep().mean().item() * mask.scale()).isCloseTo(1, within(0.002));
            assertThat(mask.scale()).isCloseTo(1 / 0.9, within(1e-4));
            for (int lag : new int[] {1, 2, 3, 4, 1001}) {
                long both = IntStream.range(lag, keep.length)
                        .filter(i -> keep[i] == 0 && keep[i - lag] == 0)
                        .count();
                assertThat(both).as("pairs dropped %d apart", lag).isBetween(9500L, 10_500L);
            }
        });
    }

    @Test
    void scopeFreesItsTensorsEvenWhenAnOperatorThrows() {
        List<Tensor> made = new ArrayList<>();
        assertThatThrownBy(() -> Scope.run(() -> {
                    made.add(Tensor.of(1f, 2f));
                    made.get(0).plus(Tensor.of(1f, 2f, 3f));
                }))
                .hasMessageContaining("must match");
        assertThatThrownBy(() -> made.get(0).shape()).hasMessageContaining("scope has ended");
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT32", "FLOAT16", "BFLOAT16", "INT64"})
    void safetensorsKeepValuesInEveryType(DataType type) {
        Scope.run(() -> {
            Safetensors.write(
                    folder.resolve("f"),
                    Map.of(
                            "가",
                            new Safetensors.Stored(
                                    Tensor.of(new float[] {1, -2, 3, 96}, 2, 2).transpose(0, 1), type)));
            assertThat(new Safetensors(folder.resolve("f")).map("가").toFloats()).containsExactly(1, 3, -2, 96);
        });
    }

    @Test
    void damagedSafetensorsAreBadInputAndNoCrash() throws IOException {
        byte[] whole = Files.readAllBytes(Fixtures.model("bert").weights().get(0));
        for (int length : new int[] {0, 5, 100, whole.length - 9}) {
            Path cut = Files.write(folder.resolve("cut" + length), Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> Scope.run(() -> {
                        Safetensors file = new Safetensors(cut);
                        file.names().forEach(file::map);
                    }))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("cannot be loaded");
        }
    }
}
