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
    Optional<Set<Role>> roles();

    default boolean has(Role role) {
        return roles().orElse(Set.of()).contains(role);
    }

    Path home();

    /** The bearer token of the REST API. */
    Optional<String> token();

    /** A token that can only read. */
    Optional<String> readToken();

    /** The partition of the jobs topic that a worker reads. */
    int partition();

    /** Shorter recovers from a dead worker sooner, but may take the job of one that has only paused. */
    @WithDefault("30s")
    Duration lease();

    /** The most training that a killed worker takes with it. */
    @WithDefault("5m")
    Duration saveInterval();

    /** How long a worker that is told to end may take to save its run. */
    @WithDefault("100s")
    Duration grace();

    /** A run in which no batch ends for this long has hung. */
    @WithDefault("20m")
    Duration hangLimit();

    /** How many workers divide this one's device. */
    @WithDefault("1")
    int slots();

    /** Where checkpoints are kept: a folder, or s3://bucket/prefix. Workers that share it share stages. */
    @WithDefault("${sweepyard.home}/artifacts")
    String artifacts();

    /** For an S3 server that is not Amazon's. */
    @io.smallrye.config.WithName("s3-endpoint")
    Optional<URI> s3Endpoint();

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
