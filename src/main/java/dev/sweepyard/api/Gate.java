package dev.sweepyard.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.Json;
import io.quarkus.vertx.http.runtime.RouteConstants;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;

/** Refuses a request that lacks the token, or is too large, before any of its body is read. */
@ApplicationScoped
class Gate {
    private static final String SCHEME = "Bearer ";
    /** As quarkus.http.limits.max-body-size, whose own refusal says nothing. */
    private static final long MAX_BODY_BYTES = 512L << 20;

    private final Optional<byte[]> token;

    Gate(ServerConfig config) {
        this.token = config.token().map(secret -> secret.getBytes(UTF_8));
    }

    void install(@Observes Router router) {
        router.route().order(RouteConstants.ROUTE_ORDER_UPLOAD_LIMIT - 1).handler(this::check);
    }

    private void check(RoutingContext context) {
        String header = Objects.toString(context.request().getHeader("Authorization"), "");
        Long length = Longs.tryParse(String.valueOf(context.request().getHeader("Content-Length")));
        boolean admitted = header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && token.filter(secret -> MessageDigest.isEqual(
                                secret,
                                header.substring(SCHEME.length()).strip().getBytes(UTF_8)))
                        .isPresent();
        if (!admitted) {
            context.response().putHeader("WWW-Authenticate", "Bearer");
            refuse(
                    context,
                    401,
                    "The token is missing or wrong. Send the server's token as 'Authorization: Bearer TOKEN', or set SWEEPYARD_TOKEN. It is in the file 'token' in the server's SWEEPYARD_HOME.");
        } else if (length != null && length > MAX_BODY_BYTES) {
            refuse(context, 413, "A request may be at most " + (MAX_BODY_BYTES >> 20) + " MB.");
        } else {
            context.next();
        }
    }

    private static void refuse(RoutingContext context, int status, String detail) {
        context.request()
                .resume(); // discards the body, so that a client which is still sending gets to read the answer
        context.response()
                .setStatusCode(status)
                .putHeader("Content-Type", Problem.MEDIA_TYPE)
                .end(Json.write(Problem.of(status, detail)));
    }
}
