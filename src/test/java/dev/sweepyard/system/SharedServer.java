package dev.sweepyard.system;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Tests that share one running server, since a start takes many seconds. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedServer {
    Installation yard;

    int workers() {
        return 2;
    }

    /** Further variables for the server and the commands. */
    Map<String, String> settings() throws IOException {
        return Map.of();
    }

    @BeforeAll
    void startServer(@TempDir Path folder) throws IOException {
        Map<String, String> settings = new HashMap<>(settings());
        settings.put("SWEEPYARD_LEASE", "30s");
        yard = new Installation(folder, settings);
        yard.serve(workers());
    }

    @AfterAll
    void stopServer() {
        yard.close();
    }
}
