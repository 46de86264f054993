package dev.sweepyard.hub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds pretrained models, on the hub or in folders. */
public final class Models {
    private static final String SEGMENT = "\\w(?:[\\w-]|\\.(?!\\.))*";
    private static final Pattern HUB_NAME =
            Pattern.compile("(%1$s(?:/%1$s)?)(?:@(%1$s(?:/%1$s)*))?".formatted(SEGMENT));
    private static final int MAX_NAME_LENGTH = 256;
    private static final int MAX_POINTER_BYTES = 1024;
    private static final String ENTITIES = "entity_vocab.json";

    private final HubSettings settings;
    private final HubCache cache;

    public Models(HubSettings settings) {
        this.settings = settings;
        this.cache = new HubCache(settings);
    }

    /**
     * Checks that a model exists and can be trained, without downloading its weights.
     *
     * @param name {@code owner/model}, {@code owner/model@revision} or a folder
     * @param base what a relative folder is relative to
     * @param folderRoot where folders may lie; empty if they may not be used
     */
    public PinnedModel pin(String name, Path base, Optional<Path> folderRoot) {
        Path folder = base.resolve(name).toAbsolutePath().normalize();
        boolean allowed = folderRoot.filter(folder::startsWith).isPresent();
        Matcher hubName = HUB_NAME.matcher(name);
        try {
            if (allowed && Files.isDirectory(folder)) {
                ModelFiles files = new ModelFiles(name, folder);
                return pinned(folder.toString(), hashFolder(files), files);
            }
            if (name.length() <= MAX_NAME_LENGTH && hubName.matches()) {
                return pinOnHub(hubName.group(1), Objects.requireNonNullElse(hubName.group(2), "main"));
            }
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException(
                    "The model %s could not be read from the folder %s, the cache or %s: %s"
                            .formatted(
                                    name,
                                    folder,
                                    settings.endpoint(),
                                    e instanceof UncheckedIOException ? e.getCause() : e),
                    e);
        }
        if (name.matches("(trial|ensemble|run):.*")) {
            throw new BadInputException("Only a single run can be trained on from. Name it as run:12, or run:12/tapt.");
        }
        throw new BadInputException(
                allowed
                        ? "The model " + name + " is neither a hub name such as klue/roberta-base nor a folder: "
                                + folder + " does not exist."
                        : "The model " + name
                                + " is not a hub name, and this server reads model folders only under SWEEPYARD_MODEL_ROOT.");
    }

    /** The files of a pinned model, downloaded if need be. */
    public ModelFiles fetch(PinnedModel model, DownloadListener listener) throws IOException {
        if (model.inFolder()) {
            ModelFiles files = new ModelFiles(model.source(), Path.of(model.source()));
            if (!hashFolder(files).equals(model.revision())) {
                throw new BadInputException("The model in " + files.folder()
                        + " has changed since the sweep was submitted. Submit it again.");
            }
            return files;
        }
        HubSnapshot snapshot = new HubSnapshot(cache, model.source(), model.revision(), listener);
        snapshot.chooseFiles().forEach(snapshot::get);
        return new ModelFiles(model.source(), cache.snapshot(model.source(), model.revision()));
    }

    /** Only what a tokenizer reads, of a model that was pinned just now. */
    public ModelFiles fetchWithoutWeights(PinnedModel model) {
        if (model.inFolder()) {
            return new ModelFiles(model.source(), Path.of(model.source()));
        }
        HubSnapshot snapshot = new HubSnapshot(cache, model.source(), model.revision(), DownloadListener.NONE);
        Layout.withoutWeights(snapshot).forEach(snapshot::get);
        return new ModelFiles(model.source(), cache.snapshot(model.source(), model.revision()));
    }

    private PinnedModel pinOnHub(String repository, String revision) throws IOException {
        String commit = cache.commitOf(repository, revision);
        cache.fetch(repository, commit, ModelFiles.CONFIG, DownloadListener.NONE);
        PinnedModel model = pinned(repository, commit, new ModelFiles(repository, cache.snapshot(repository, commit)));
        new HubSnapshot(cache, repository, commit, DownloadListener.NONE).chooseFiles();
        return model;
    }

    private static PinnedModel pinned(String source, String revision, ModelFiles files) {
        ModelConfig config = files.config();
        return new PinnedModel(
                source,
                revision,
                config.layers(),
                config.maxLength(),
                config.layerWeights(),
                (long) config.vocabulary() * config.embeddingWidth(),
                config.limitations());
    }

    private static String hashFolder(ModelFiles model) throws IOException {
        List<String> files = new ArrayList<>(Layout.files(model.source()));
        // LUKE reads it where it lies in a folder. It is too large to download for the two ids that are needed.
        if (model.source().has(ENTITIES)
                && model.source().json(ModelFiles.CONFIG).has("entity_vocab_size")) {
            files.add(ENTITIES);
        }
        List<String> hashes = new ArrayList<>();
        for (String file : files) {
            Path path = model.folder().resolve(file);
            if (Files.size(path) < MAX_POINTER_BYTES
                    && Files.readString(path, ISO_8859_1).startsWith("version https://git-lfs")) {
                throw new BadInputException(
                        model.source().describe(file) + " is only a Git LFS pointer. Run git lfs pull in its folder.");
            }
            hashes.add(FileHashes.sha256(path));
        }
        return Json.fingerprint(hashes);
    }
}
