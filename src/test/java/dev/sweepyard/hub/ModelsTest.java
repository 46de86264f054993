package dev.sweepyard.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpExchange;
import dev.sweepyard.Fixtures;
import dev.sweepyard.MockServer;
import dev.sweepyard.data.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a mock of the hub, which redirects each file to a storage host as the real one does for large files. */
class ModelsTest {
    private static final String COMMIT = "a".repeat(40);
    private static final Path SOURCE = Fixtures.model("bert").folder();

    @TempDir
    Path home;

    private final List<String> downloads = new CopyOnWriteArrayList<>();
    private final Set<String> absent = new HashSet<>();
    private MockServer hub;
    private MockServer storage;
    private volatile boolean dropNextDownload;
    private volatile boolean corrupt;

    @BeforeEach
    void startServers() throws IOException {
        storage = new MockServer(this::serveBytes);
        hub = new MockServer(this::describe);
    }

    @AfterEach
    void stopServers() {
        hub.close();
        storage.close();
    }

    @Test
    void pinsWithoutWeightsThenDownloadsOnceAndWorksOffline() throws IOException {
        PinnedModel model = pin("owner/tiny");
        assertThat(model).isEqualTo(new PinnedModel("owner/tiny", COMMIT, 2, 34, 1792, 2368));
        assertThat(downloads).containsExactly("config.json from 0, token null");

        ModelFiles files = models().fetch(model, DownloadListener.NONE);
        assertThat(files.folder()).isEqualTo(home.resolve("hub/models--owner--tiny/snapshots/" + COMMIT));
        assertThat(files.weights()).hasSameBinaryContentAs(SOURCE.resolve(ModelFiles.WEIGHTS));

        stopServers();
        assertThat(models().fetch(pin("owner/tiny"), DownloadListener.NONE)).isEqualTo(files);
    }

    @Test
    void brokenDownloadResumesWhereItStopped() throws IOException {
        PinnedModel model = pin("owner/tiny@v2");
        dropNextDownload = true;
        assertThat(models().fetch(model, DownloadListener.NONE).tokenizer())
                .hasSameBinaryContentAs(SOURCE.resolve(ModelFiles.TOKENIZER));
        assertThat(downloads).contains("tokenizer.json from 1000, token null");
    }

    @Test
    void damagedDownloadIsNotKept() throws IOException {
        PinnedModel model = pin("owner/tiny");
        corrupt = true;
        assertThatThrownBy(() -> models().fetch(model, DownloadListener.NONE)).hasMessageContaining("damaged");
        corrupt = false;
        assertThat(models().fetch(model, DownloadListener.NONE).tokenizer())
                .hasSameBinaryContentAs(SOURCE.resolve(ModelFiles.TOKENIZER));
    }

    @Test
    void missingModelOrFileIsBadInput() {
        assertThatThrownBy(() -> pin("owner/other"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("HF_TOKEN");
        absent.add(ModelFiles.WEIGHTS);
        assertThatThrownBy(() -> pin("owner/tiny"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("has no model.safetensors");
        assertThatThrownBy(() -> pin(SOURCE.toString())).hasMessageContaining("SWEEPYARD_MODEL_ROOT");
        assertThatThrownBy(() -> models().pin("../outside", home, Optional.of(home)))
                .hasMessageContaining("SWEEPYARD_MODEL_ROOT");
    }

    @Test
    void folderIsPinnedToItsContent() throws IOException {
        for (String file : ModelFiles.ALL) {
            Files.copy(
                    SOURCE.resolve(file),
                    Files.createDirectories(home.resolve("mine")).resolve(file));
        }
        PinnedModel model = models().pin("./mine", home, Optional.of(home));
        assertThat(models().fetch(model, DownloadListener.NONE).folder()).isEqualTo(home.resolve("mine"));

        Files.writeString(home.resolve("mine/config.json"), "{\"model_type\": \"t5\"}");
        assertThatThrownBy(() -> models().fetch(model, DownloadListener.NONE)).hasMessageContaining("has changed");
        assertThatThrownBy(() -> models().pin("./mine", home, Optional.of(home)))
                .hasMessageContaining("Supported: bert, roberta, xlm-roberta, electra");
    }

    private Models models() {
        return new Models(HubSettings.from(
                Map.of("HF_HOME", home.toString(), "HF_ENDPOINT", hub.url() + "/", "HF_TOKEN", "secret")));
    }

    private PinnedModel pin(String name) {
        return models().pin(name, home, Optional.empty());
    }

    private void describe(HttpExchange exchange) throws IOException {
        Matcher path = Pattern.compile("/owner/tiny/resolve/(?:main|v2|a{40})/(.+)")
                .matcher(exchange.getRequestURI().getPath());
        if (!"Bearer secret".equals(exchange.getRequestHeaders().getFirst("Authorization"))
                || !path.matches()
                || absent.contains(path.group(1))) {
            exchange.sendResponseHeaders(404, -1);
            return;
        }
        Path file = SOURCE.resolve(path.group(1));
        exchange.getResponseHeaders().add("X-Repo-Commit", COMMIT);
        exchange.getResponseHeaders()
                .add(
                        "X-Linked-Etag",
                        '"'
                                + Hashing.sha256()
                                        .hashBytes(Files.readAllBytes(file))
                                        .toString()
                                + '"');
        exchange.getResponseHeaders().add("X-Linked-Size", String.valueOf(Files.size(file)));
        exchange.getResponseHeaders().add("Location", storage.url() + "/" + path.group(1));
        exchange.sendResponseHeaders(302, -1);
    }

    private void serveBytes(HttpExchange exchange) throws IOException {
        String name = exchange.getRequestURI().getPath().substring(1);
        String range = exchange.getRequestHeaders().getFirst("Range");
        int from = range == null ? 0 : Integer.parseInt(range.replaceAll("\\D", ""));
        downloads.add(name + " from " + from + ", token "
                + exchange.getRequestHeaders().getFirst("Authorization"));
        byte[] bytes = Files.readAllBytes(SOURCE.resolve(name));
        bytes[0] += corrupt ? 1 : 0;
        int to = dropNextDownload ? 1000 : bytes.length;
        dropNextDownload = false;
        MockServer.reply(exchange, range == null ? 200 : 206, Arrays.copyOfRange(bytes, from, to));
    }
}
