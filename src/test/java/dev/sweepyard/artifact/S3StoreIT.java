package dev.sweepyard.artifact;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sweepyard.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@org.junit.jupiter.api.Tag("outside-tools")
class S3StoreIT extends StoreContract {
    private static S3Server server;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = new S3Server(data);
        server.configureThisProcess();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Override
    BlobStore open() throws IOException {
        return new S3Store(S3Server.LOCATION, Optional.of(server.url()), Files.createTempDirectory(folder, "copies"));
    }

    @Test
    void aMissingBucketIsAFailureThatNamesIt() {
        assertThatThrownBy(() -> new S3Store("s3://other", Optional.of(server.url()), folder).fetch("a"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("bucket other");
    }
}
