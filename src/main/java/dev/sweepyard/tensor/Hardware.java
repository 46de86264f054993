package dev.sweepyard.tensor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What this machine offers, apart from what libtorch can use of it. */
final class Hardware {
    private static final double FIRST_BF16_CAPABILITY = 8.0;

    /** An NVIDIA card. */
    record Card(String name, double computeCapability) {
        boolean hasBf16() {
            return computeCapability >= FIRST_BF16_CAPABILITY;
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

    static Optional<Card> firstCard() {
        try {
            Process query = new ProcessBuilder("nvidia-smi", "--query-gpu=name,compute_cap", "--format=csv,noheader")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            Matcher card = Pattern.compile("(.+), (\\d+\\.\\d+)")
                    .matcher(new String(query.getInputStream().readAllBytes(), UTF_8));
            return card.find()
                    ? Optional.of(new Card(card.group(1), Double.parseDouble(card.group(2))))
                    : Optional.empty();
        } catch (IOException noDriver) {
            return Optional.empty();
        }
    }
}
