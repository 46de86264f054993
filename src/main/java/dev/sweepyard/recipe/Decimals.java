package dev.sweepyard.recipe;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.OptionalInt;

/** Numbers in a submission file. */
final class Decimals {
    private Decimals() {}

    static String write(double number, OptionalInt decimals) {
        BigDecimal value = BigDecimal.valueOf(number);
        return (decimals.isPresent() ? value.setScale(decimals.getAsInt(), RoundingMode.HALF_EVEN) : value)
                .toPlainString();
    }
}
