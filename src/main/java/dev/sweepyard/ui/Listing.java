package dev.sweepyard.ui;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.store.Page;
import java.util.List;
import java.util.function.Function;

/** One page of a list. Pages count from 1. */
public record Listing<T>(List<T> items, int page, boolean hasMore) {
    private static final int SIZE = 20;
    private static final int MAX_PAGE = Integer.MAX_VALUE / SIZE;

    static <T> Listing<T> of(int page, Function<Page, List<T>> list) {
        if (page < 1 || page > MAX_PAGE) {
            throw new BadInputException("There is no page " + page + ".");
        }
        List<T> found = list.apply(new Page((page - 1) * SIZE, SIZE));
        return new Listing<>(found.stream().limit(SIZE).toList(), page, found.size() > SIZE);
    }

    <U> Listing<U> map(Function<T, U> change) {
        return new Listing<>(items.stream().map(change).toList(), page, hasMore);
    }
}
