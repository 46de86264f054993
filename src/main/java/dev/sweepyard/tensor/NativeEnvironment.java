package dev.sweepyard.tensor;

import com.sun.jna.Platform;
import java.nio.file.Files;
import java.nio.file.Path;

/** What must be set in this process before DJL and libtorch load. A value that the user has set is kept. */
public final class NativeEnvironment {
    private static final int M_TRIM_THRESHOLD = -1;
    private static final int M_TOP_PAD = -2;
    private static final int M_MMAP_MAX = -4;

    private static boolean prepared;

    private NativeEnvironment() {}

    public static synchronized void prepare() {
        if (prepared) {
            return;
        }
        prepared = true;
        // Without these two, DJL contacts a cloud metadata address and reports its use.
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("ai.djl.offline", "true");
        // On a machine with a card, DJL would look for a CUDA build of the tokenizer, which has no use for one.
        System.setProperty("RUST_FLAVOR", "cpu");
        String libtorch = System.getenv("PYTORCH_LIBRARY_PATH");
        if (libtorch != null) {
            System.setProperty("PYTORCH_FLAVOR", Files.exists(Path.of(libtorch, "libtorch_cuda.so")) ? "cu128" : "cpu");
        }

        LibC libc = LibC.INSTANCE;
        // Threads that spin for long collapse beside any other job; sleeping at once makes each operator wake them.
        libc.setenv("GOMP_SPINCOUNT", "2000", 0);
        // oneDNN keeps a kernel for each shape that it has seen.
        libc.setenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "1024", 0);
        libc.setenv("LRU_CACHE_CAPACITY", "32", 0);
        // cuDNN would round an LSTM's fp32 products to TF32.
        libc.setenv("NVIDIA_TF32_OVERRIDE", "0", 0);
        if (Platform.isLinux()) {
            // By default glibc returns large blocks to the kernel, and every step faults the same pages in again.
            libc.mallopt(M_MMAP_MAX, 0);
            libc.mallopt(M_TRIM_THRESHOLD, Integer.MAX_VALUE);
            libc.mallopt(M_TOP_PAD, 64 << 20);
        }
    }
}
