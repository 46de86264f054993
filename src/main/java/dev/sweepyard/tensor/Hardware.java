package dev.sweepyard.tensor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sweepyard.config.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What this machine offers, apart from what libtorch can use of it. */
final class Hardware {
    private static final double FIRST_TENSOR_CORE_CAPABILITY = 7.0;
    private static final double FIRST_BF16_CAPABILITY = 8.0;

    /** An NVIDIA card. */
    record Card(String name, double computeCapability, long memory) {
        DataType fastestType() {
            if (computeCapability >= FIRST_BF16_CAPABILITY) {
                return DataType.BFLOAT16;
            }
            return computeCapability >= FIRST_TENSOR_CORE_CAPABILITY ? DataType.FLOAT16 : DataType.FLOAT32;
        }
    }

    private Hardware() {}

    static boolean processorHasBf16() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.anyMatch(line -> line.contains("avx512_bf16") || line.contains("amx_bf16"));
        } catch (IOException notLinux) {
            return false;
        }
    }

    /** A container's limit, if it has one. */
    static long hostMemory() {
        return java.lang.management.ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
                .getTotalMemorySize();
    }

    /** The first of those that CUDA shows this process. */
    static Optional<Card> firstCard() {
        String id = Environment.get("CUDA_VISIBLE_DEVICES")
                .map(ids -> ids.replaceFirst(",.*", ""))
                .orElse("0");
        try {
            Process query = new ProcessBuilder(
                            "nvidia-smi",
                            "--id=" + id,
                            "--query-gpu=name,compute_cap,memory.total",
                            "--format=csv,noheader,nounits")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            Matcher card = Pattern.compile("(.+), (\\d+\\.\\d+), (\\d+)?")
                    .matcher(new String(query.getInputStream().readAllBytes(), UTF_8));
            return card.find()
                    ? Optional.of(new Card(
                            card.group(1),
                            Double.parseDouble(card.group(2)),
                            card.group(3) == null ? hostMemory() : Long.parseLong(card.group(3)) << 20))
                    : Optional.empty();
        } catch (IOException noDriver) {
            return Optional.empty();
        }
    }
}
