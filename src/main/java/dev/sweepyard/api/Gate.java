package dev.sweepyard.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.sweepyard.api.Credentials.Access;
import dev.sweepyard.config.Role;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.Json;
import io.quarkus.vertx.http.runtime.RouteConstants;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.net.URLEncoder;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Refuses a request that lacks the right token, or is too large, before any of its body is read. */
@ApplicationScoped
public class Gate {
    public static final String SIGN_IN = "/sign-in";
    public static final String SESSION = "/session";

    private static final Set<String> PROBES = Set.of("/q/health/started", "/q/health/live", "/q/health/ready");
    private static final Pattern SIGN_IN_FILES = Pattern.compile(SIGN_IN + "|/public/[a-z-]+\\.(css|js|svg)");
    private static final Pattern FOR_PROGRAMS = Pattern.compile("/(api|q)/.*");
    private static final String METRICS = "/q/metrics";
    private static final Set<String> READERS_MAY_POST = Set.of("/api/v1/sql", SESSION);
    /**
     * A page on another port of this host counts as the same site, and its forms would carry the cookie. It cannot add a
     * header without this server's consent, which is never given.
     */
    private static final String OWN_PAGE_HEADER = "X-Sweepyard-Page";
    /** As quarkus.http.limits.max-body-size, whose own refusal says nothing. */
    private static final long MAX_BODY_BYTES = 512L << 20;

    private final Credentials credentials;
    private final boolean hasApi;

    Gate(ServerConfig config, Credentials credentials) {
        this.credentials = credentials;
        this.hasApi = config.has(Role.COORDINATOR);
    }

    /** Whether a person is looking at the answer, and not a program. */
    public static boolean wantsPage(RoutingContext context) {
        return Objects.toString(context.request().getHeader("Accept"), "").contains("text/html")
                && !FOR_PROGRAMS.matcher(context.normalizedPath()).matches();
    }

    void install(@Observes Router router) {
        router.route().order(RouteConstants.ROUTE_ORDER_UPLOAD_LIMIT - 1).handler(this::check);
    }

    private void check(RoutingContext context) {
        HttpServerRequest request = context.request();
        String path = context.normalizedPath();
        boolean get = request.method().name().equals("GET");
        Long length = Longs.tryParse(String.valueOf(request.getHeader("Content-Length")));
        Optional<Access> access = credentials.of(request);
        if (get
                && (PROBES.contains(path)
                        || (hasApi && SIGN_IN_FILES.matcher(path).matches()))) {
            context.next();
        } else if (access.isEmpty() && hasApi && get && wantsPage(context)) {
            String next = request.uri().equals("/") ? "" : "?next=" + URLEncoder.encode(request.uri(), UTF_8);
            context.response()
                    .setStatusCode(303)
                    .putHeader("Location", SIGN_IN + next)
                    .end();
        } else if (access.isEmpty()) {
            context.response().putHeader("WWW-Authenticate", "Bearer");
            refuse(
                    context,
                    401,
                    "The token is missing or wrong. Send the server's token as 'Authorization: Bearer TOKEN', or set SWEEPYARD_TOKEN. It is in the file 'token' in the server's SWEEPYARD_HOME.");
        } else if (!hasApi && !path.equals(METRICS)) {
            refuse(context, 404, "This process is no coordinator, and has only health probes and " + METRICS + ".");
        } else if (!get && !Credentials.bearsToken(request) && request.getHeader(OWN_PAGE_HEADER) == null) {
            refuse(context, 403, "Only the dashboard's own pages can make a change with its cookie.");
        } else if (!get && access.get() != Access.WRITE && !READERS_MAY_POST.contains(path)) {
            refuse(context, 403, "This token can only read.");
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
