package dev.sweepyard.api;

import dev.sweepyard.store.Page;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** The query parameters of a list. If more follows, the answer has a Link header with rel="next". */
public class Paging {
    // As text, since a number that cannot be read would be answered with 404.
    @QueryParam("offset")
    @Nullable
    String offset;

    @QueryParam("limit")
    @Nullable
    String limit;

    <T> RestResponse<List<T>> answer(UriInfo uri, Function<Page, List<T>> list) {
        int start = offset == null ? 0 : number(offset);
        Integer size = limit == null ? null : number(limit);
        List<T> found = list.apply(new Page(start, size));
        if (size == null || found.size() <= size) {
            return RestResponse.ok(found);
        }
        String next = "<%s?offset=%d&limit=%d>; rel=\"next\""
                .formatted(uri.getRequestUri().getRawPath(), (long) start + size, size);
        return RestResponse.ResponseBuilder.ok(found.subList(0, size))
                .header("Link", next)
                .build();
    }

    private static int number(String text) {
        return Objects.requireNonNullElse(com.google.common.primitives.Ints.tryParse(text), -1);
    }
}
