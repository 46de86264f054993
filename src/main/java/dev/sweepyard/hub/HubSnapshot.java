package dev.sweepyard.hub;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A hub repository at one commit. The hub is asked about each file at most once. */
final class HubSnapshot implements FileSource {
    private final HubCache cache;
    private final String repository;
    private final String commit;
    private final DownloadListener listener;
    private final Map<String, Boolean> exists = new HashMap<>();

    HubSnapshot(HubCache cache, String repository, String commit, DownloadListener listener) {
        this.cache = cache;
        this.repository = repository;
        this.commit = commit;
        this.listener = listener;
    }

    /**
     * The files that the model is read from. Those that were looked for in vain are noted, so that the same choice can
     * be made without the hub. A refusal leaves no note: a mirror may yet gain the file.
     */
    List<String> chooseFiles() throws IOException {
        List<String> chosen = Layout.files(this);
        for (Map.Entry<String, Boolean> file : exists.entrySet()) {
            if (!file.getValue()) {
                cache.noteAbsent(repository, commit, file.getKey());
            }
        }
        return chosen;
    }

    @Override
    public String name() {
        return repository;
    }

    @Override
    public boolean has(String file) {
        return exists.computeIfAbsent(file, unknown -> {
            try {
                return cache.exists(repository, commit, file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Override
    public Path get(String file) {
        try {
            cache.fetch(repository, commit, file, listener);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return cache.snapshot(repository, commit).resolve(file);
    }
}
