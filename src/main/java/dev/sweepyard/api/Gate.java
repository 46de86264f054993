package dev.sweepyard.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.sweepyard.config.Role;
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
import java.util.Set;

/** Refuses a request that lacks the right token, or is too large, before any of its body is read. */
@ApplicationScoped
class Gate {
    private static final String SCHEME = "Bearer ";
    private static final Set<String> PROBES = Set.of("/q/health/started", "/q/health/live", "/q/health/ready");
    private static final String METRICS = "/q/metrics";
    private static final String READ_ONLY_POST = "/api/v1/sql";
    /** As quarkus.http.limits.max-body-size, whose own refusal says nothing. */
    private static final long MAX_BODY_BYTES = 512L << 20;

    private final Optional<String> token;
    private final Optional<String> readToken;
    private final boolean hasApi;

    Gate(ServerConfig config) {
        this.token = config.token();
        this.readToken = config.readToken();
        this.hasApi = config.has(Role.COORDINATOR);
    }

    void install(@Observes Router router) {
        router.route().order(RouteConstants.ROUTE_ORDER_UPLOAD_LIMIT - 1).handler(this::check);
    }

    private void check(RoutingContext context) {
        String path = context.normalizedPath();
        boolean get = context.request().method().name().equals("GET");
        String header = Objects.toString(context.request().getHeader("Authorization"), "");
        Long length = Longs.tryParse(String.valueOf(context.request().getHeader("Content-Length")));
        boolean mayWrite = bears(header, token);
        if (get && PROBES.contains(path)) {
            context.next();
        } else if (!mayWrite && !bears(header, readToken)) {
            context.response().putHeader("WWW-Authenticate", "Bearer");
            refuse(
                    context,
                    401,
                    "The token is missing or wrong. Send the server's token as 'Authorization: Bearer TOKEN', or set SWEEPYARD_TOKEN. It is in the file 'token' in the server's SWEEPYARD_HOME.");
        } else if (!hasApi && !path.equals(METRICS)) {
            refuse(context, 404, "This process is no coordinator, and has only health probes and " + METRICS + ".");
        } else if (!mayWrite && !get && !path.equals(READ_ONLY_POST)) {
            refuse(context, 403, "This token can only read.");
        } else if (length != null && length > MAX_BODY_BYTES) {
            refuse(context, 413, "A request may be at most " + (MAX_BODY_BYTES >> 20) + " MB.");
        } else {
            context.next();
        }
    }

    private static boolean bears(String header, Optional<String> secret) {
        return header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && secret.map(String::strip)
                        .filter(value -> !value.isEmpty()
                                && MessageDigest.isEqual(
                                        value.getBytes(UTF_8),
                                        header.substring(SCHEME.length())
                                                .strip()
                                                .getBytes(UTF_8)))
                        .isPresent();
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
