package dev.sweepyard.model;

import dev.sweepyard.recipe.Precision;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Device;
import java.util.stream.Stream;

/** What a run's precision means on this device. */
public final class ProductTypes {
    private ProductTypes() {}

    /** What {@code auto} stands for. */
    public static Precision fastest() {
        DataType fastest = Device.current().fastestType();
        return Stream.of(Precision.BF16, Precision.SCALED_FP16)
                .filter(precision -> of(precision) == fastest)
                .findFirst()
                .orElse(Precision.FP32);
    }

    /** A type that must be emulated is slower than fp32, and no nearer to what training computed. */
    public static Precision forPrediction(Precision trainedIn) {
        boolean emulated = Device.current().isGpu()
                ? of(trainedIn) == DataType.BFLOAT16 && !Device.current().hasBf16()
                : of(trainedIn) != Device.current().fastestType();
        return emulated ? Precision.FP32 : trainedIn;
    }

    static DataType of(Precision precision) {
        return switch (precision) {
            case AUTO -> Device.current().fastestType();
            case BF16 -> DataType.BFLOAT16;
            case SCALED_FP16 -> DataType.FLOAT16;
            case FP32 -> DataType.FLOAT32;
        };
    }
}
