package dev.sweepyard.tensor;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;

/** The functions of the C library that Java has no counterpart for. */
interface LibC extends Library {
    LibC INSTANCE = Native.load(Platform.C_LIBRARY_NAME, LibC.class);

    int setenv(String name, String value, int overwrite);

    int mallopt(int parameter, int value);

    int getpagesize();

    int madvise(long address, long length, int advice);
}
