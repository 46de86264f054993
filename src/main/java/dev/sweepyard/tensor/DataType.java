package dev.sweepyard.tensor;

/** Element types, with libtorch's codes and safetensors' names. */
public enum DataType {
    INT32(3, 4, "I32"),
    INT64(4, 8, "I64"),
    FLOAT16(5, 2, "F16"),
    FLOAT32(6, 4, "F32"),
    BFLOAT16(15, 2, "BF16");

    private final int code;
    private final int bytes;
    private final String storedName;

    DataType(int code, int bytes, String storedName) {
        this.code = code;
        this.bytes = bytes;
        this.storedName = storedName;
    }

    int code() {
        return code;
    }

    int bytes() {
        return bytes;
    }

    String storedName() {
        return storedName;
    }
}
