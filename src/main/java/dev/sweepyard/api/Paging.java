package dev.sweepyard.api;

import dev.sweepyard.store.Page;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.function.Function;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** The query parameters of a list. If more follows, the answer has a Link header with rel="next". */
public class Paging {
    @QueryParam("offset")
    int offset;

    @QueryParam("limit")
    @Nullable
    Integer limit;

    <T> RestResponse<List<T>> answer(UriInfo uri, Function<Page, List<T>> list) {
        List<T> found = list.apply(new Page(offset, limit));
        if (limit == null || found.size() <= limit) {
            return RestResponse.ok(found);
        }
        String next = "<%s?offset=%d&limit=%d>; rel=\"next\""
                .formatted(uri.getRequestUri().getRawPath(), (long) offset + limit, limit);
        return RestResponse.ResponseBuilder.ok(found.subList(0, limit))
                .header("Link", next)
                .build();
    }
}
