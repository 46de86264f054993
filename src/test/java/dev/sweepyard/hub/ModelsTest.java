package dev.sweepyard.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpExchange;
import dev.sweepyard.Fixtures;
import dev.sweepyard.Folders;
import dev.sweepyard.MockServer;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a mock of the hub, which redirects each file to a storage host as the real one does for large files. */
class ModelsTest {
    private static final String COMMIT = "a".repeat(40);
    private static final Path SOURCE = Fixtures.model("bert").folder();

    @TempDir
    Path home;

    private final List<String> downloads = new CopyOnWriteArrayList<>();
    private final Set<String> absent = new HashSet<>();
    private volatile Path served = SOURCE;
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
        assertThat(files.weights().get(0)).hasSameBinaryContentAs(SOURCE.resolve(ModelFiles.WEIGHTS));

        stopServers();
        assertThat(models().fetch(pin("owner/tiny"), DownloadListener.NONE)).isEqualTo(files);
    }

    @Test
    void aTokenizerComesWithoutTheWeights() {
        models().fetchWithoutWeights(pin("owner/tiny"));
        assertThat(downloads).containsExactly("config.json from 0, token null", "tokenizer.json from 0, token null");
    }

    @Test
    void brokenDownloadResumesWhereItStopped() throws IOException {
        PinnedModel model = pin("owner/tiny@v2");
        dropNextDownload = true;
        assertThat(models().fetch(model, DownloadListener.NONE).folder().resolve(ModelFiles.TOKENIZER))
                .hasSameBinaryContentAs(SOURCE.resolve(ModelFiles.TOKENIZER));
        assertThat(downloads).contains("tokenizer.json from 1000, token null");
    }

    @Test
    void damagedDownloadIsNotKept() throws IOException {
        PinnedModel model = pin("owner/tiny");
        corrupt = true;
        assertThatThrownBy(() -> models().fetch(model, DownloadListener.NONE)).hasMessageContaining("damaged");
        corrupt = false;
        assertThat(models().fetch(model, DownloadListener.NONE).folder().resolve(ModelFiles.TOKENIZER))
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
        for (String file : List.of(ModelFiles.CONFIG, ModelFiles.TOKENIZER, ModelFiles.WEIGHTS)) {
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

    @Test
    void revisionOfAFolderWithTheUsualFilesIsTheHashOfThoseThree() throws IOException {
        Path folder = Folders.join(home.resolve("mine"), SOURCE, Folders.layout("zip-views"));
        Files.writeString(folder.resolve("tokenizer_config.json"), "{}");
        Files.writeString(folder.resolve("vocab.txt"), "[UNK]");
        List<String> hashes = new ArrayList<>();
        for (String file : List.of("config.json", "tokenizer.json", "model.safetensors")) {
            hashes.add(FileHashes.sha256(SOURCE.resolve(file)));
        }
        assertThat(pinFolder().revision()).isEqualTo(Json.fingerprint(hashes));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"vocab.txt", "tokenizer_config.json", "added_tokens.json", "pytorch_model-00002-of-00002.bin"})
    void revisionOfAFolderFollowsEveryFileThatIsRead(String file) throws IOException {
        Path folder = Folders.join(home.resolve("mine"), Folders.tokenizer("koelectra"), Folders.layout("zip-shards"));
        String before = pinFolder().revision();
        Files.writeString(folder.resolve(file), "\n", StandardOpenOption.APPEND);
        assertThat(pinFolder().revision()).isNotEqualTo(before);
    }

    @Test
    void revisionOfAFolderFollowsTheEntitiesOfAModelThatHasThem() throws IOException {
        Path config = Folders.join(home.resolve("mine"), SOURCE).resolve("config.json");
        Files.writeString(config, Files.readString(config).replaceFirst("\\{", "{\"entity_vocab_size\": 4,"));
        String before = pinFolder().revision();
        Files.writeString(config.resolveSibling("entity_vocab.json"), "{}");
        assertThat(pinFolder().revision()).isNotEqualTo(before);
    }

    @Test
    void onlyThePreferredFilesAreDownloaded() throws IOException {
        served = Folders.join(
                home.resolve("served"),
                Folders.tokenizer("kcelectra"),
                Folders.layout("zip-views"),
                Folders.layout("safetensors-shards"));
        models().fetch(pin("owner/tiny"), DownloadListener.NONE);
        assertThat(downloaded())
                .containsExactlyInAnyOrder(
                        "config.json",
                        "tokenizer.json",
                        "model.safetensors.index.json",
                        "model-00001-of-00002.safetensors",
                        "model-00002-of-00002.safetensors");
    }

    @Test
    void modelOfAPickleAndAVocabularyIsPinnedWithoutThemAndThenWorksOffline() throws IOException {
        served = Folders.join(home.resolve("served"), Folders.tokenizer("kykim-bert"), Folders.layout("zip-views"));
        PinnedModel model = pin("owner/tiny");
        assertThat(downloaded()).containsExactly("config.json", "tokenizer_config.json");
        ModelFiles files = models().fetch(model, DownloadListener.NONE);
        assertThat(downloaded()).endsWith("vocab.txt", "pytorch_model.bin").hasSize(4);

        stopServers();
        assertThat(models().fetch(pin("owner/tiny"), DownloadListener.NONE)).isEqualTo(files);
    }

    @Test
    void unreachableHubIsNotTakenToLackAFile() throws IOException {
        served = Folders.join(home.resolve("served"), Folders.tokenizer("kykim-bert"), Folders.layout("zip-views"));
        ModelFiles files = models().fetch(pin("owner/tiny"), DownloadListener.NONE);
        // Without it, the tokenizer would quietly strip accents.
        Files.delete(files.folder().resolve("tokenizer_config.json"));
        stopServers();
        assertThatThrownBy(() -> pin("owner/tiny")).hasMessageContaining("could not be read");
    }

    @Test
    void refusedModelIsLookedAtAgain() {
        absent.add(ModelFiles.WEIGHTS);
        assertThatThrownBy(() -> pin("owner/tiny")).isInstanceOf(BadInputException.class);
        absent.clear();
        assertThat(pin("owner/tiny").revision()).isEqualTo(COMMIT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside.bin", "/outside.bin", "sub/shard.bin", "..", "a?b", ""})
    void shardMustLieBesideItsIndex(String shard) throws IOException {
        Path folder = Folders.join(home.resolve("mine"), Folders.tokenizer("uncased"));
        Files.writeString(home.resolve("outside.bin"), "");
        Files.writeString(
                folder.resolve("pytorch_model.bin.index.json"), Json.write(Map.of("weight_map", Map.of("a", shard))));
        assertThatThrownBy(this::pinFolder)
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("not a file beside it");
    }

    @Test
    void incompleteFolderIsRefusedWithTheCause() throws IOException {
        Path folder = Folders.join(home.resolve("mine"), Folders.tokenizer("uncased"), Folders.layout("zip-shards"));
        Path shard = folder.resolve("pytorch_model-00002-of-00002.bin");
        Files.writeString(shard, "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n");
        assertThatThrownBy(this::pinFolder).hasMessageContaining("git lfs pull");
        Files.delete(shard);
        assertThatThrownBy(this::pinFolder).hasMessageContaining("has no pytorch_model-00002-of-00002.bin");
        Files.writeString(folder.resolve("tokenizer_config.json"), "{\"tokenizer_class\": \"BertJapaneseTokenizer\"}");
        assertThatThrownBy(this::pinFolder).hasMessageContaining("can build its BertJapaneseTokenizer");
    }

    private List<String> downloaded() {
        return downloads.stream().map(line -> line.split(" ")[0]).toList();
    }

    private PinnedModel pinFolder() {
        return models().pin("./mine", home, Optional.of(home));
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
                || absent.contains(path.group(1))
                || !Files.exists(served.resolve(path.group(1)))) {
            exchange.sendResponseHeaders(404, -1);
            return;
        }
        Path file = served.resolve(path.group(1));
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
        byte[] bytes = Files.readAllBytes(served.resolve(name));
        bytes[0] += corrupt ? 1 : 0;
        int to = dropNextDownload ? 1000 : bytes.length;
        dropNextDownload = false;
        MockServer.reply(exchange, range == null ? 200 : 206, Arrays.copyOfRange(bytes, from, to));
    }
}
