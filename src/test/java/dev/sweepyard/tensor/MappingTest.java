package dev.sweepyard.tensor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class MappingTest {
    private static final int KILOBYTES = 4096;

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFileIsResidentOnlyUntilItsScopeEnds(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("ones.safetensors");
        Scope.run(() -> Safetensors.write(
                file,
                Map.of(
                        "ones",
                        new Safetensors.Stored(
                                Tensor.zeros(DataType.FLOAT32, KILOBYTES, 256).plus(1), DataType.FLOAT32))));

        // The scope's resources stay reachable, so no garbage collection can do the work.
        Scope.Held<Double> sum =
                Scope.hold(() -> new Safetensors(file).map("ones").sum().item());
        assertThat(sum.value()).isEqualTo(KILOBYTES * 256.0);
        assertThat(residentKilobytes(file)).isGreaterThanOrEqualTo(KILOBYTES);
        sum.close();
        assertThat(residentKilobytes(file)).isZero();
        assertThat(sum.resources()).hasAtLeastOneElementOfType(Mapping.class);
    }

    private static long residentKilobytes(Path file) throws IOException {
        return Pattern.compile(Pattern.quote(file.toString()) + ".*?Rss: +(\\d+)", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("/proc/self/smaps")))
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }
}
