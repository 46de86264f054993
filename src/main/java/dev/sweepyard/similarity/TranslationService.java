package dev.sweepyard.similarity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.train.Translator;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A LibreTranslate or Google Cloud Translation v2 endpoint. One call is one request, retried while it may pass. */
public final class TranslationService implements Translator {
    private static final int TRIES = 7;
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    /** The protocols. */
    public enum Provider {
        LIBRETRANSLATE,
        GOOGLE
    }

    private final Provider provider;
    private final URI url;
    private final Optional<String> key;
    private final Duration firstWait;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();

    /** Each wait is twice the one before, unless the server names one. */
    public TranslationService(Provider provider, URI url, Optional<String> key, Duration firstWait) {
        this.provider = provider;
        this.url = url;
        this.key = key;
        this.firstWait = firstWait;
    }

    @Override
    public List<String> translate(List<String> texts, String source, String target) {
        ObjectNode body = Json.MAPPER
                .createObjectNode()
                .put("source", source)
                .put("target", target)
                .put("format", "text");
        body.set("q", Json.tree(texts));
        HttpRequest.Builder request =
                HttpRequest.newBuilder(url).timeout(TIMEOUT).header("Content-Type", "application/json");
        // Never in the URL, which messages and logs show.
        if (provider == Provider.GOOGLE) {
            key.ifPresent(secret -> request.header("X-goog-api-key", secret));
        } else {
            key.ifPresent(secret -> body.put("api_key", secret));
        }
        JsonNode reply = Json.read(
                send(request.POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                        .build()),
                JsonNode.class);
        Stream<JsonNode> translations = switch (provider) {
            case LIBRETRANSLATE -> reply.path("translatedText").valueStream();
            case GOOGLE -> reply.at("/data/translations").valueStream().map(item -> item.path("translatedText"));
        };
        List<String> translated =
                translations.filter(JsonNode::isTextual).map(JsonNode::asText).toList();
        if (translated.size() != texts.size()) {
            throw new BadInputException(
                    "The translation endpoint gave %d translations for %d texts. Check SWEEPYARD_TRANSLATION_PROVIDER."
                            .formatted(translated.size(), texts.size()));
        }
        return translated;
    }

    private String send(HttpRequest request) {
        String problem = "";
        Duration wait = Duration.ZERO;
        try {
            for (int attempt = 0; attempt < TRIES; attempt++) {
                Thread.sleep(Math.min(wait.toMillis(), LONGEST_WAIT.toMillis()));
                wait = firstWait.multipliedBy(1L << attempt);
                try {
                    HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
                    if (reply.statusCode() == 200) {
                        return reply.body();
                    }
                    problem = "HTTP " + reply.statusCode() + " "
                            + StringUtils.abbreviate(StringUtils.normalizeSpace(reply.body()), 300);
                    if (!mayPass(reply)) {
                        throw new BadInputException("The translation endpoint refused the request: " + problem);
                    }
                    wait = reply.headers()
                            .firstValue("Retry-After")
                            .map(Longs::tryParse)
                            .map(Duration::ofSeconds)
                            .orElse(wait);
                } catch (IOException e) {
                    problem = e.toString();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            problem = "interrupted";
        }
        throw new IllegalStateException("The translation endpoint failed " + TRIES + " times: " + problem);
    }

    /** Google answers a per-minute quota with 403. */
    private static boolean mayPass(HttpResponse<String> reply) {
        return reply.statusCode() == 429
                || reply.statusCode() >= 500
                || (reply.statusCode() == 403 && reply.body().contains("Rate Limit Exceeded"));
    }
}
