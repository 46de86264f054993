package dev.sweepyard.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sweepyard.config.ServerConfig;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpServerRequest;
import jakarta.enterprise.context.ApplicationScoped;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** Tells what a request may do, from the token that it bears or a pass that stands for one. */
@ApplicationScoped
public class Credentials {
    /** The greater comes first, and wins if both tokens are equal. */
    public enum Access {
        WRITE,
        READ
    }

    private static final String SCHEME = "Bearer ";

    private final Map<Access, String> tokens = new EnumMap<>(Access.class);

    Credentials(ServerConfig config) {
        Map.of(Access.WRITE, config.token(), Access.READ, config.readToken())
                .forEach((access, token) -> token.map(String::strip)
                        .filter(value -> !value.isEmpty())
                        .ifPresent(value -> tokens.put(access, value)));
    }

    public Optional<Access> of(HttpServerRequest request) {
        if (bearsToken(request)) {
            byte[] borne =
                    authorization(request).substring(SCHEME.length()).strip().getBytes(UTF_8);
            return find(token -> MessageDigest.isEqual(token.getBytes(UTF_8), borne));
        }
        return Optional.ofNullable(request.getCookie(cookieName(request)))
                .flatMap(cookie -> find(token -> Pass.SESSION.isValid(cookie.getValue(), token, Instant.now())));
    }

    public Optional<Access> ofLink(String pass) {
        return find(token -> Pass.LINK.isValid(pass, token, Instant.now()));
    }

    public void signIn(HttpServerRequest request, Access access) {
        String pass = Pass.SESSION.issue(Objects.requireNonNull(tokens.get(access)), Instant.now());
        setCookie(request, pass, Pass.SESSION.life().toSeconds());
    }

    public void signOut(HttpServerRequest request) {
        setCookie(request, "", 0);
    }

    public static boolean bearsToken(HttpServerRequest request) {
        return authorization(request).regionMatches(true, 0, SCHEME, 0, SCHEME.length());
    }

    private Optional<Access> find(Predicate<String> matches) {
        return tokens.entrySet().stream()
                .filter(entry -> matches.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static String authorization(HttpServerRequest request) {
        return Objects.toString(request.getHeader("Authorization"), "");
    }

    private static void setCookie(HttpServerRequest request, String value, long seconds) {
        request.response()
                .addCookie(Cookie.cookie(cookieName(request), value)
                        .setPath("/")
                        .setMaxAge(seconds)
                        .setHttpOnly(true)
                        .setSameSite(CookieSameSite.STRICT)
                        .setSecure(request.isSSL() || "https".equals(request.getHeader("X-Forwarded-Proto"))));
    }

    /** The ports of a host share their cookies, so two servers there would sign each other out under one name. */
    private static String cookieName(HttpServerRequest request) {
        int port = request.authority() == null ? -1 : request.authority().port();
        return port < 0 ? "sweepyard" : "sweepyard-" + port;
    }
}
