package dev.sweepyard.config;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** The operator's settings. Each is an environment variable too: {@code model-root} is SWEEPYARD_MODEL_ROOT. */
@ConfigMapping(prefix = "sweepyard")
public interface ServerConfig {
    Set<Role> roles();

    /** The bearer token of the REST API. */
    Optional<String> token();

    /** The partition of the jobs topic that a worker reads. */
    int partition();

    /** Shorter recovers from a dead worker sooner, but may take the job of one that has only paused. */
    @WithDefault("30s")
    Duration lease();

    /** Where checkpoints are kept. Workers that share this folder share stages. */
    @WithDefault("${sweepyard.home}/artifacts")
    Path artifacts();

    /** The folder under which sweeps may name model folders. Without it they may name none. */
    Optional<Path> modelRoot();

    /** The login for read-only SQL. Without a password, Sweepyard creates the role itself. */
    @WithDefault("sweepyard_reader")
    String readerUser();

    Optional<String> readerPassword();

    /** The address that translates, such as http://localhost:5000/translate. */
    Optional<URI> translationUrl();

    @WithDefault("libretranslate")
    String translationProvider();

    Optional<String> translationKey();

    /** Texts in one request. Google takes at most 128; a LibreTranslate server may set a lower limit. */
    @WithDefault("32")
    int translationBatch();
}
