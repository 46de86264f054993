package dev.sweepyard.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.api.Problem;
import dev.sweepyard.config.Environment;
import dev.sweepyard.config.Home;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.embedded.Ports;
import dev.sweepyard.ui.DashboardLink;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The REST API, as the commands use it. */
final class ApiClient {
    static final String TOKEN_FILE = "token";

    private static final int MAX_PORT = 65_535;

    /** The server did not answer at all. */
    static final class UnreachableException extends IOException {
        private static final long serialVersionUID = 1;

        UnreachableException(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    interface Download {
        void read(InputStream body) throws IOException;
    }

    private final URI server;
    private final String token;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();

    private ApiClient(URI server, String token) {
        this.server = server;
        this.token = token;
    }

    static ApiClient connect() throws IOException {
        Home home = Home.fromEnvironment();
        return find(home)
                .orElseThrow(() -> new UnreachableException(
                        "No server is running in " + home.path()
                                + ". Start one with `sweepyard serve`, or set SWEEPYARD_URL.",
                        null));
    }

    /** A client of the server at SWEEPYARD_URL, or else of this home's if that is running. */
    static Optional<ApiClient> find(Home home) throws IOException {
        Optional<URI> local = LocalServer.find(home).map(LocalServer::url);
        Optional<URI> server =
                Environment.get("SWEEPYARD_URL").map(ApiClient::parseUrl).or(() -> local);
        if (server.isEmpty()) {
            return Optional.empty();
        }
        // The home's token goes to the home's server and no other.
        boolean isLocal = local.equals(server.map(
                url -> URI.create(url.toString().replace("//localhost:", "//" + Ports.LOOPBACK + ":"))));
        Optional<String> ownToken = isLocal ? home.read(TOKEN_FILE) : Optional.empty();
        String token = Environment.get("SWEEPYARD_TOKEN")
                .or(() -> ownToken)
                .orElseThrow(() -> new BadInputException("Set SWEEPYARD_TOKEN to the token of " + server.get() + "."));
        if (!token.matches("\\p{Print}+")) {
            throw new BadInputException("SWEEPYARD_TOKEN must be one line of ASCII.");
        }
        return Optional.of(new ApiClient(server.get(), token));
    }

    String dashboardLink(String page) {
        return DashboardLink.line(server, token, page);
    }

    /** A JVM that exits waits 300 ms for an HTTP client's idle thread, and Java 17 cannot close a client. */
    static void releaseThreads() {
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().endsWith("-SelectorManager"))
                .forEach(Thread::interrupt);
    }

    /** User text as one segment of a path, or as a query's value. */
    static String encode(Object text) {
        return URLEncoder.encode(text.toString(), UTF_8).replace("+", "%20");
    }

    <T> T get(String path, Class<T> type) throws IOException {
        return Json.read(get(path), type);
    }

    String get(String path) throws IOException {
        return send(request(path).GET());
    }

    /** For an answer of any size. */
    void download(String path, Download reader) throws IOException {
        try (InputStream body = open(request(path).GET())) {
            reader.read(body);
        }
    }

    String send(String method, String path, String contentType, String body) throws IOException {
        return send(request(path)
                .header("Content-Type", contentType + "; charset=utf-8")
                .method(method, BodyPublishers.ofString(body)));
    }

    /** Sends files as the named parts of a form, with the overrides of the sweep file among them. */
    String upload(String method, String path, Map<String, Path> files, JsonNode overrides, Map<String, String> headers)
            throws IOException {
        String boundary = Home.newSecret();
        List<BodyPublisher> parts = new ArrayList<>();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            String name = String.valueOf(file.getValue().getFileName()).replaceAll("[\"\\\\\\p{Cc}]", "_");
            parts.add(BodyPublishers.ofString(
                    "--%s\r\nContent-Disposition: form-data; name=\"%s\"; filename=\"%s\"\r\n\r\n"
                            .formatted(boundary, file.getKey(), name)));
            parts.add(BodyPublishers.ofFile(file.getValue()));
            parts.add(BodyPublishers.ofString("\r\n"));
        }
        parts.add(BodyPublishers.ofString(
                "--%1$s\r\nContent-Disposition: form-data; name=\"overrides\"\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n%2$s\r\n--%1$s--\r\n"
                        .formatted(boundary, overrides)));
        HttpRequest.Builder request = request(path);
        headers.forEach(request::header);
        return send(request.header("Content-Type", "multipart/form-data; boundary=" + boundary)
                .method(method, BodyPublishers.concat(parts.toArray(BodyPublisher[]::new))));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(server + "/api/v1/" + path))
                .timeout(Duration.ofMinutes(10))
                .header("Authorization", "Bearer " + token);
    }

    private String send(HttpRequest.Builder request) throws IOException {
        return text(open(request));
    }

    private static String text(InputStream body) throws IOException {
        try (body) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    private InputStream open(HttpRequest.Builder request) throws IOException {
        HttpResponse<InputStream> response;
        try {
            response = http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        } catch (IOException | InterruptedException e) {
            throw new UnreachableException(
                    "The server at " + server + " does not answer"
                            + (e.getMessage() == null ? "" : " (" + e.getMessage() + ")")
                            + ". Check that it is running.",
                    e);
        }
        if (response.headers().firstValue("Content-Type").orElse("").startsWith("text/html")) {
            throw new IOException(server + " answered HTTP " + response.statusCode()
                    + " with a web page. Check that SWEEPYARD_URL is a Sweepyard server's address.");
        }
        if (response.statusCode() / 100 == 2) {
            return response.body();
        }
        boolean explained =
                response.headers().firstValue("Content-Type").orElse("").contains("problem+json");
        String detail = explained
                ? Json.read(text(response.body()), Problem.class).detail()
                : server + " answered HTTP " + response.statusCode() + ".";
        if (response.statusCode() / 100 == 4) {
            throw new BadInputException(detail);
        }
        throw new IOException(detail);
    }

    private static URI parseUrl(String written) {
        try {
            URI url = new URI(written.replaceAll("/+$", "")).parseServerAuthority();
            if (written.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?") && url.getPort() <= MAX_PORT) {
                return url;
            }
            throw new URISyntaxException(written, "no plain HTTP address");
        } catch (URISyntaxException e) {
            throw new BadInputException("SWEEPYARD_URL must look like http://host:7733, not '" + written + "'.", e);
        }
    }
}
