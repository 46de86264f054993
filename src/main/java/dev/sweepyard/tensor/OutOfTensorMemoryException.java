package dev.sweepyard.tensor;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** libtorch could not allocate a tensor. All that the failed scope made has been freed. */
public final class OutOfTensorMemoryException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final Pattern MESSAGE = Pattern.compile(
            "(CUDA out of memory|DefaultCPUAllocator: can't allocate memory|CUBLAS_STATUS_ALLOC_FAILED).*");

    public OutOfTensorMemoryException(String message) {
        super(message);
    }

    static RuntimeException inPlaceOf(RuntimeException failure) {
        Matcher found = MESSAGE.matcher(String.valueOf(failure.getMessage()));
        return found.find() ? new OutOfTensorMemoryException(found.group()) : failure;
    }
}
