package dev.sweepyard.similarity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.MockServer;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.similarity.TranslationService.Provider;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class TranslationServiceTest {
    private final List<JsonNode> bodies = new CopyOnWriteArrayList<>();
    private final List<String> headerKeys = new CopyOnWriteArrayList<>();

    @Test
    void speaksLibreTranslate() throws IOException {
        assertThat(translate(Provider.LIBRETRANSLATE, "200 {'translatedText':['one','two']}"))
                .containsExactly("one", "two");
        assertThat(bodies)
                .containsExactly(
                        json("{'q':['하나','둘'],'source':'ko','target':'en','format':'text','api_key':'secret'}"));
    }

    @Test
    void speaksGoogleAndRetriesWhatMayPass() throws IOException {
        assertThat(translate(
                        Provider.GOOGLE,
                        "503 {}",
                        "429 {}",
                        "403 {'error':{'message':'User Rate Limit Exceeded'}}",
                        "200 {'data':{'translations':[{'translatedText':'one'},{'translatedText':'two'}]}}"))
                .containsExactly("one", "two");
        assertThat(bodies)
                .hasSize(4)
                .containsOnly(json("{'q':['하나','둘'],'source':'ko','target':'en','format':'text'}"));
        assertThat(headerKeys).containsOnly("secret");
    }

    @Test
    void refusalIsNotRetried() {
        assertThatThrownBy(() -> translate(Provider.LIBRETRANSLATE, "400 {'error':'ko is not supported'}"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("ko is not supported");
        assertThat(bodies).hasSize(1);
    }

    @Test
    void givesUpOnAnEndpointThatKeepsFailingOrLosesTexts() {
        assertThatThrownBy(() -> translate(Provider.GOOGLE, "500 {}")).hasMessageContaining("failed 7 times");
        assertThatThrownBy(() -> translate(Provider.LIBRETRANSLATE, "200 {'translatedText':['one']}"))
                .hasMessageContaining("1 translations for 2 texts");
    }

    /** Each reply is a status and a body. The last one repeats. */
    private List<String> translate(Provider provider, String... replies) throws IOException {
        try (MockServer server = new MockServer(exchange -> {
            String reply = replies[Math.min(bodies.size(), replies.length - 1)];
            bodies.add(Json.MAPPER.readTree(exchange.getRequestBody()));
            headerKeys.add(String.valueOf(exchange.getRequestHeaders().getFirst("X-goog-api-key")));
            MockServer.reply(
                    exchange,
                    Integer.parseInt(reply.substring(0, 3)),
                    json(reply.substring(4)).toString().getBytes(UTF_8));
        })) {
            return new TranslationService(provider, server.url(), Optional.of("secret"), Duration.ofMillis(1))
                    .translate(List.of("하나", "둘"), "ko", "en");
        }
    }

    private static JsonNode json(String singleQuoted) {
        return Json.read(singleQuoted.replace('\'', '"'), JsonNode.class);
    }
}
