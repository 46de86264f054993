package dev.sweepyard.api;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.store.Conflict;
import dev.sweepyard.store.NotFound;
import io.quarkus.logging.Log;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** Turns every failure into a problem document. */
class Problems {
    @ServerExceptionMapper
    Response badInput(BadInputException e) {
        return respond(400, e.getMessage());
    }

    @ServerExceptionMapper
    Response notFound(NotFound e) {
        return respond(404, e.getMessage());
    }

    @ServerExceptionMapper
    Response conflict(Conflict e) {
        return respond(409, e.getMessage());
    }

    @ServerExceptionMapper
    Response refused(WebApplicationException e) {
        int status = e.getResponse().getStatus();
        String cause = switch (status) {
            case 404 -> "There is nothing at this address";
            case 415 -> "This address takes multipart/form-data, as `curl -F` sends it";
            default -> e.getMessage();
        };
        return respond(status, cause + ". GET /api/v1/openapi describes the API.");
    }

    @ServerExceptionMapper
    Response unexpected(Exception e) {
        Log.error("A request failed", e);
        return respond(500, "The server failed. Its log has the cause.");
    }

    private static Response respond(int status, @Nullable String detail) {
        return Response.status(status)
                .type(Problem.MEDIA_TYPE)
                .entity(Problem.of(status, String.valueOf(detail)))
                .build();
    }
}
