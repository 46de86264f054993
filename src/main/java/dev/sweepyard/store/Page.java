package dev.sweepyard.store;

import dev.sweepyard.data.BadInputException;
import org.jspecify.annotations.Nullable;

/** Part of a list. Without a limit, all of it from the offset on. */
public record Page(int offset, @Nullable Integer limit) {
    private static final int MAX_LIMIT = 1000;

    public Page {
        if (offset < 0 || (limit != null && (limit < 1 || limit > MAX_LIMIT))) {
            throw new BadInputException(
                    "offset must be a whole number from 0, and limit one from 1 to " + MAX_LIMIT + ".");
        }
    }

    /** It asks for one row more than the limit, which tells whether a next page exists. */
    String sql() {
        return " offset " + offset + (limit == null ? "" : " limit " + (limit + 1));
    }
}
