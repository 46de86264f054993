package dev.sweepyard.tensor;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.lang.ref.Reference;
import java.nio.MappedByteBuffer;

/** Part of a file, mapped read-only. Java unmaps it only at a garbage collection, which a training run rarely causes. */
final class Mapping {
    private static final int MADV_DONTNEED = 4;

    private final MappedByteBuffer bytes;

    Mapping(MappedByteBuffer bytes) {
        this.bytes = bytes;
    }

    /** Takes its pages out of the process's resident memory. Unlike unmapping, that cannot make a later read crash. */
    void release() {
        long address = Pointer.nativeValue(Native.getDirectBufferPointer(bytes));
        long intoPage = address % LibC.INSTANCE.getpagesize();
        try {
            LibC.INSTANCE.madvise(address - intoPage, intoPage + bytes.capacity(), MADV_DONTNEED);
        } finally {
            // Were it collected meanwhile, the address might be of other memory, which this advice would clear.
            Reference.reachabilityFence(bytes);
        }
    }
}
